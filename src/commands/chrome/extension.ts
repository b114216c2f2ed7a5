import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { extensionFolder, register, registrationsFor, unpackedId, unregister } from "../../browsers/native-host.ts";
import { localCommand } from "../define.ts";

const userDataDir = z.string().min(1).optional().describe("Only the browser that runs with this --user-data-dir.");

export const extension = [
  localCommand({
    name: "extension install",
    summary: "Set up the person's own Chrome, Chromium, Edge, Brave or Vivaldi for the mode existing.",
    input: z.strictObject({
      userDataDir,
      id: z
        .string()
        .regex(/^[a-p]{32}$/, "An extension's id is 32 letters from a to p")
        .optional()
        .describe("The id of a store's build, to pin in place of the unpacked one's."),
    }),
    examples: ["extension install", "extension install --user-data-dir ~/chrome-work"],
    async run({ userDataDir: given, id: storeId }, { home, env, caller }) {
      const folder = given && resolve(caller.cwd, given);
      if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
        throw usageError(`There is no folder ${folder}.`, {
          goal: "Give the one above Profile Path in chrome://version",
        });
      const registrations = registrationsFor(home, env, folder);
      if (registrations.length === 0) {
        throw tillerError("no-browser", "No Chromium-family browser has been run by this user.", {
          goal: "Start it once, or name its data folder",
          command: "extension install",
          input: { userDataDir: "DIR" },
        });
      }
      const id = storeId ?? unpackedId();
      await register(home, registrations, id);
      return { browsers: registrations.map(({ browser }) => browser), id, path: storeId ? null : extensionFolder() };
    },
    render: ({ browsers, id, path }) =>
      [
        `registered the host for ${browsers.join(", ")}`,
        path
          ? `one step is left, for the person: in chrome://extensions, turn on Developer mode, press Load unpacked and choose\n${path}`
          : `one step is left, for the person: add the extension ${id} from its store`,
      ].join("\n"),
  }),
  localCommand({
    name: "extension path",
    summary: "Give the folder of the unpacked extension.",
    input: z.strictObject({}),
    examples: ["extension path"],
    readOnly: true,
    run: async () => ({ path: extensionFolder(), id: unpackedId() }),
    render: ({ path }) => path,
  }),
  localCommand({
    name: "extension uninstall",
    summary: "Undo extension install.",
    input: z.strictObject({ userDataDir }),
    examples: ["extension uninstall"],
    async run({ userDataDir: given }, { home, env, caller }) {
      const only = given === undefined ? undefined : registrationsFor(home, env, resolve(caller.cwd, given));
      return { browsers: (await unregister(home, only)).map(({ browser }) => browser) };
    },
    render: ({ browsers }) =>
      browsers.length > 0
        ? `removed the host from ${browsers.join(", ")}\nthe person can now remove the extension in chrome://extensions`
        : "the host was not registered",
  }),
];
