import { ACTIONS } from "./table/actions.mjs";
import { LOOKS } from "./table/looks.mjs";
import { NAVIGATION } from "./table/navigation.mjs";
import { SESSION } from "./table/session.mjs";

/**
 * What the row `commands` times. An entry's functions take the trial: its `page`; a `word` that the page shows and no
 * other trial has; `at(control)`, a target; `path` and `cwd`; `run(command, changes?)`, which makes another entry's
 * call untimed; and `assert(expression)`, which runs in the page.
 *
 * - `tiller`, `agentBrowser`, `playwright`, `devtools`: the call, or a list of calls, of each tool that can do it;
 * - `setUp`, an expression run in the page, and `before`: done untimed before each call;
 * - `holds`, an expression; `shows`, texts in the answer; `file`; and `after`, which may also tidy up: the checks;
 * - `usesRefs`: the controls' refs are looked up first. `loads`: it ends in a new document;
 * - `onePage`: the page has little bearing on it, or it is the browser's own long work. It is timed on the first page
 *   alone, unless `--commands` names it.
 */
export const COMMANDS = { ...ACTIONS, ...LOOKS, ...SESSION, ...NAVIGATION };
