import * as z from "zod";
import { count, quote } from "../../base/text.ts";
import { ACCESS, type AccessApi } from "../../contract/page/modules/access.ts";
import type { Remote } from "../../drivers/driver.ts";
import { OWN_ORIGIN } from "../../policy/cage.ts";
import type { Need } from "../../policy/permissions.ts";
import { pageCommand, type SessionContext } from "../define.ts";

const need = (purpose: string) => (): Need => ({ tier: "full", reaches: "clipboard", purpose, anyTab: true });

/** The permission goes to an origin that cannot exist, so no real page gains it. */
function withClipboard<Result>(
  { sites, operation }: SessionContext,
  work: (clipboard: Remote<Pick<AccessApi, "readClipboard" | "writeClipboard">>) => Promise<Result>,
): Promise<Result> {
  if (sites.personal) return work(sites.personal);
  return sites.offstage(operation.signal, async (visit, siteData) => {
    await siteData.allowClipboard(OWN_ORIGIN);
    return work((await visit(OWN_ORIGIN)).module(ACCESS));
  });
}

export const clipboard = [
  pageCommand({
    name: "clipboard read",
    summary: "Give the text on the browser's clipboard.",
    input: z.strictObject({}),
    examples: ["clipboard read"],
    uses: "own tab",
    skipsFirstLook: true,
    readOnly: true,
    printsValue: true,
    needs: need("read the clipboard"),
    run: (_, context) => withClipboard(context, (page) => page.readClipboard()),
    render: quote,
  }),
  pageCommand({
    name: "clipboard write",
    summary: "Put text on the browser's clipboard.",
    input: z.strictObject({ text: z.string().max(5_000_000) }),
    positionals: ["text"],
    stdin: "text",
    examples: ["clipboard write 'hello world'"],
    uses: "own tab",
    skipsFirstLook: true,
    needs: need("write to the clipboard"),
    async run({ text }, context) {
      await withClipboard(context, (page) => page.writeClipboard(text));
      return { characters: [...text].length };
    },
    render: ({ characters }) => `copied ${count(characters, "character")}`,
  }),
];
