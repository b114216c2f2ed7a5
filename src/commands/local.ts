// The commands that run in the client's own process, by family.
import { grants } from "./access/grants.ts";
import { log } from "./access/log.ts";
import { secrets } from "./access/secrets.ts";
import { attach } from "./browser/attach.ts";
import { config } from "./browser/config.ts";
import { doctor } from "./browser/doctor.ts";
import { profiles } from "./browser/profiles.ts";
import { reauth, setup, switchMode } from "./browser/sign-in.ts";
import { sessionsRename, sessionsShow, status } from "./browser/status.ts";
import { browsers } from "./browsers.ts";
import { extension } from "./chrome/extension.ts";
import { artifactsClean, artifactsList } from "./content/artifacts.ts";
import { search } from "./content/search.ts";
import { debugLocal } from "./debug/local.ts";
import { install } from "./install.ts";
import { help } from "./integration/help.ts";
import { mcp, mcpConfig } from "./integration/mcp.ts";
import { skill } from "./integration/skill.ts";
import { daemonStop, sessions } from "./sessions.ts";
import { watchLocal } from "./watch/local.ts";
import { workflowLocal } from "./workflow/local.ts";

export const localFamilies = {
  sessions: [
    sessions,
    status,
    sessionsShow,
    sessionsRename,
    attach,
    switchMode,
    setup,
    reauth,
    ...profiles,
    daemonStop,
  ],
  content: [search, artifactsList, artifactsClean],
  chrome: extension,
  workflow: workflowLocal,
  watch: watchLocal,
  debug: debugLocal,
  access: [...grants, ...secrets, log],
  setup: [install, browsers, doctor, ...config, help, skill, mcp, mcpConfig],
};
