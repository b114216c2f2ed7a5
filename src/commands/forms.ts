import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { refusal, tillerError, usageError } from "../base/errors.ts";
import { unlessAborted } from "../base/time.ts";
import { findSecret, textOf } from "../policy/vault.ts";
import { setChecked } from "../tab/act/check.ts";
import { fill, fillSecret, type StoredSecret } from "../tab/act/fill.ts";
import { parseChord, pressChord, typeText } from "../tab/act/keyboard.ts";
import { select } from "../tab/act/select.ts";
import { concealIfSecret, concealReply, originOfDialog } from "../tab/act/sensitive.ts";
import { upload } from "../tab/act/upload.ts";
import { showUrl } from "../tab/happenings.ts";
import type { Frame } from "../tab/see/frame.ts";
import { answerPrompt } from "../tab/settle/prompts.ts";
import type { Turn } from "../tab/turn.ts";
import { action } from "./define.ts";
import { flag, Target } from "./inputs.ts";

/** Keys go to the frame that has the focus, so that is the one whose changes are waited for. */
async function focusedFrame(turn: Turn): Promise<Frame> {
  const frame = turn.tab.view.focused?.frame ?? (await turn.mainFrame());
  turn.touched.add(frame);
  return frame;
}

/** Through the extension a file's bytes cross the browser's process twice, which the usual limit does not allow for. */
function timeToUpload(files: string[], cwd: string): number | undefined {
  const sizes = files.map((file) => statSync(resolve(cwd, file), { throwIfNoEntry: false })?.size ?? 0);
  const mib = sizes.reduce((sum, size) => sum + size) / 2 ** 20;
  return mib > 1 ? Math.min(10_000 + mib * 3000, 600_000) : undefined;
}

/** `taker` is what a refusal calls the place that it would go into. */
function storedSecret(home: string, name: string, taker = "field"): StoredSecret {
  const entry = findSecret(home, name);
  return {
    admit(place) {
      if (place === entry.origin) return;
      throw refusal(
        `The secret ${name} goes only into ${entry.origin}, and that ${taker} is in ${showUrl(place, 80)}.`,
        {
          goal: "Check that this is the real site; a person can save a secret for another origin",
        },
      );
    },
    text: () => textOf(home, entry),
  };
}

export const forms = [
  action({
    name: "fill",
    summary: "Replace the text of a field or an editor, and check that the page kept it.",
    input: {
      target: Target,
      text: z.string().max(5_000_000).optional(),
      secret: z.string().min(1).optional().describe("The name of a stored secret, in place of text."),
      submit: flag("Press Enter afterwards."),
    },
    positionals: ["target", "text"],
    stdin: "text",
    examples: [
      "fill @e1 ada@example.com",
      "fill label=Search 'copy file' --submit",
      "fill label=Password --secret shop",
    ],
    needs({ text, secret }, { dialect }) {
      if ((text === undefined) !== (secret === undefined)) return { tier: "act" };
      const problem =
        text === undefined ? `needs ${dialect === "cli" ? "TEXT" : "text"}` : "takes text or a secret, not both";
      throw usageError(`fill ${problem}.`, {
        goal: "For example",
        command: "fill",
        input: { target: "@e1", text: "ada@example.com" },
      });
    },
    act: ({ target, text = "", secret, submit = false }, { turn, home }) =>
      secret ? fillSecret(turn, target, storedSecret(home, secret), submit) : fill(turn, target, text, submit),
  }),
  action({
    name: "type",
    summary: "Type text key by key wherever the focus is.",
    input: { text: z.string().min(1).max(2000, "That is too long to type key by key; use fill") },
    positionals: ["text"],
    examples: ["type 'hello world'"],
    async act({ text }, { turn }) {
      const field = await turn.call(await focusedFrame(turn), "focused");
      concealIfSecret(turn, text.split(/[\t\r\n]/)[0] ?? "", turn.tab.view.focused?.item, field?.secret ?? false);
      await typeText(turn, text);
      return { isInput: true, warnings: field?.editable ? [] : ["no text field had the focus"] };
    },
  }),
  action({
    name: "press",
    summary: "Press a key or a chord.",
    input: {
      key: z
        .string()
        .min(1)
        .refine((chord) => parseChord(chord).length > 0)
        .describe("Such as Enter, Escape, ArrowDown or Control+a."),
    },
    positionals: ["key"],
    examples: ["press Enter", "press Control+Shift+k"],
    async act({ key }, { turn }) {
      await focusedFrame(turn);
      await pressChord(turn, key);
      return { isInput: true };
    },
  }),
  action({
    name: "select",
    summary: "Choose by label from a select, a dropdown or a combobox.",
    input: {
      target: Target,
      options: z.array(z.string()).min(1).describe("One label, or several where the list takes them."),
    },
    positionals: ["target", "options"],
    examples: ["select @e6 'New Zealand'"],
    act: ({ target, options }, { turn }) => select(turn, target, options),
  }),
  action({
    name: "check",
    summary: "Check a checkbox, a radio button or a switch.",
    input: { target: Target },
    positionals: ["target"],
    examples: ["check 'checkbox \"Remember me\"'"],
    act: ({ target }, { turn }) => setChecked(turn, target, true),
  }),
  action({
    name: "uncheck",
    summary: "Uncheck a checkbox or a switch.",
    input: { target: Target },
    positionals: ["target"],
    examples: ["uncheck @e3"],
    act: ({ target }, { turn }) => setChecked(turn, target, false),
  }),
  action({
    name: "upload",
    summary:
      "Give files or a folder from the workspace to a file input, a button that opens a file chooser, or a drop zone.",
    input: { target: Target, files: z.array(z.string().min(1)).min(1) },
    positionals: ["target", "files"],
    examples: ["upload @e5 report.pdf"],
    needs: () => ({ tier: "full", reaches: "files" }),
    async act({ target, files: given }, { turn, files, settings, permissions, caller }) {
      const permit = files.forUpload(given, settings.maxUploadMiB);
      const { tab, operation } = turn;
      if (permissions.situation.browser === "person's") operation.allow(timeToUpload(given, caller.cwd));
      return upload(turn, target, (place) =>
        permit({
          origin: showUrl(place),
          details: [`Profile: ${permissions.situation.profile ?? "none"}`, `Tab: ${tab.id} ${showUrl(tab.url)}`],
        }),
      );
    },
  }),
  action({
    name: "dialog",
    summary: "Answer an alert, a confirm, a prompt or a question about leaving the page, or dismiss a passkey request.",
    input: {
      answer: z.enum(["accept", "dismiss"]),
      text: z.string().optional().describe("The reply to a prompt."),
      secret: z.string().min(1).optional().describe("A stored secret, in place of text."),
    },
    positionals: ["answer", "text"],
    examples: ["dialog accept", "dialog accept 'Field notes'", "dialog dismiss"],
    skipsFirstLook: true,
    async act({ answer, text, secret }, { turn, home, secrets }) {
      const { tab, operation } = turn;
      const { dialog } = tab;
      if (!dialog && (await answerPrompt(turn, answer))) return { sure: true, notes: ["passkey request cancelled"] };
      if (!dialog)
        throw tillerError("not-found", "No dialog is open.", {
          goal: "For a dialog drawn by the page, click its button",
          command: "snapshot",
        });
      let reply = text;
      if (secret !== undefined) {
        if (text !== undefined || answer !== "accept" || dialog.type !== "prompt")
          throw usageError("A secret is the reply to a prompt, in place of text.");
        const stored = storedSecret(home, secret, "prompt");
        stored.admit(originOfDialog(dialog, tab.url));
        // Not through the turn, which waits for nothing while a dialog is open.
        reply = await unlessAborted(operation.signal, stored.text());
        secrets.addValue(reply);
      }
      concealReply(tab, dialog, reply);
      turn.startedAt = tab.interruptedSince ?? performance.now();
      tab.interruptedSince = tab.dialog = undefined;
      operation.inputSent = true;
      if (dialog.type === "beforeunload" && answer === "accept") tab.activity.expectNavigation();
      await turn.wait(tab.driver.answerDialog(answer === "accept", reply ?? dialog.defaultText));
      return { sure: true, notes: [`${dialog.type} ${answer}ed`] };
    },
  }),
];
