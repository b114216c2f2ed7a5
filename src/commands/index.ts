// The commands that run in the daemon, by family. Adding one here is all that it takes to offer it in every client.
import { clipboard } from "./access/clipboard.ts";
import { cookiesAudit } from "./access/cookie-audit.ts";
import { cookies } from "./access/cookies.ts";
import { requests } from "./access/request.ts";
import { state } from "./access/state.ts";
import { storage } from "./access/storage.ts";
import { batch } from "./batch.ts";
import { layouts } from "./chrome/layouts.ts";
import { arranging } from "./chrome/tabs.ts";
import { windows } from "./chrome/windows.ts";
import { download } from "./content/download.ts";
import { assets, forms as formList, links } from "./content/inventories.ts";
import { read } from "./content/read.ts";
import { save } from "./content/save.ts";
import { table } from "./content/table.ts";
import { debug } from "./debug/index.ts";
import { evaluate } from "./eval.ts";
import { find } from "./find.ts";
import { forms } from "./forms.ts";
import { get } from "./get.ts";
import { navigation } from "./navigation.ts";
import { pointer } from "./pointer.ts";
import { screenshot } from "./screenshot.ts";
import { close } from "./sessions.ts";
import { snapshot } from "./snapshot.ts";
import { tabs } from "./tabs.ts";
import { wait } from "./wait.ts";
import { recordStart, recordStatus, recordStop } from "./watch/record.ts";
import { record, stop } from "./workflow/record.ts";
import { replay } from "./workflow/replay.ts";

export const daemonFamilies = {
  navigate: navigation,
  look: [snapshot, find, get, screenshot],
  act: [...pointer, ...forms, wait, evaluate, batch],
  tabs,
  content: [read, table, links, formList, assets, download, save],
  debug,
  access: [...cookies, cookiesAudit, ...storage, ...state, ...clipboard, ...requests],
  chrome: [...arranging, ...windows, ...layouts],
  workflow: [record, stop, replay],
  watch: [recordStart, recordStop, recordStatus],
  sessions: [close],
};
