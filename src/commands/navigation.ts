import * as z from "zod";
import type { Need } from "../policy/permissions.ts";
import { navigate, reload, traverse } from "../tab/act/navigate.ts";
import type { Turn } from "../tab/turn.ts";
import { toUrl } from "./address.ts";
import { action, type PageContext } from "./define.ts";

/** Where the history leads is checked on arrival, so that a tab can come back from a page that is out of bounds. */
const toLeave = (): Need => ({ tier: "act", url: "about:blank" });

function timed({ turn, settings }: PageContext): Turn {
  turn.operation.allow(settings.timeouts.navigation);
  return turn;
}

export const navigation = [
  action({
    name: "open",
    summary: "Load a page and show it.",
    input: {
      url: z.string().min(1).describe("A URL, a bare host such as localhost:3000, or a file in the workspace."),
    },
    positionals: ["url"],
    examples: ["open localhost:3000/login", "open docs/index.html --quiet"],
    uses: "own tab",
    skipsFirstLook: true,
    needs: ({ url }, { cwd }) => ({ tier: "act", url: toUrl(url, cwd) }),
    act: ({ url }, context) => navigate(timed(context), toUrl(url, context.caller.cwd)),
  }),
  action({
    name: "back",
    summary: "Go back one page and show it.",
    input: {},
    examples: ["back"],
    skipsFirstLook: true,
    needs: toLeave,
    act: (_, context) => traverse(timed(context), -1),
  }),
  action({
    name: "forward",
    summary: "Go forward one page and show it.",
    input: {},
    examples: ["forward"],
    skipsFirstLook: true,
    needs: toLeave,
    act: (_, context) => traverse(timed(context), 1),
  }),
  action({
    name: "reload",
    summary: "Load the page again and show it.",
    input: {},
    examples: ["reload"],
    skipsFirstLook: true,
    act: (_, context) => reload(timed(context)),
  }),
];
