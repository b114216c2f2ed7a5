// Describes elements so that they can be found again, finds them, and hears what a person does to them.
import type { WorkflowApi } from "../../contract/page/modules/workflow.ts";
import type { Core } from "../core.ts";
import { describe, focusedIn, scene } from "./workflow/describe.ts";
import { find } from "./workflow/find.ts";
import { listen } from "./workflow/listen.ts";

/** A recording's copy of this script starts with the document, and the engine's later. They meet in our own world. */
const world = globalThis as { tillerWorkflow?: { core: Core; listening?: AbortController } };

export default function workflow(core: Core): WorkflowApi {
  world.tillerWorkflow ??= { core };
  const shared = world.tillerWorkflow;
  const stopListening = (): void => shared.listening?.abort();
  return {
    describe: (id) => describe(core, core.elementOf(id)),
    describeFocused() {
      const element = focusedIn(core);
      return element && describe(core, element);
    },
    scene() {
      // Only the engine asks this, and only its copy is told of closed shadow roots.
      shared.core = core;
      return scene(core);
    },
    find: (locator, latitude) => find(core, locator, latitude),
    hasFocus: (id) => core.contains(core.elementOf(id), focusedIn(core) ?? document),
    listen(channel) {
      stopListening();
      shared.listening = new AbortController();
      listen(() => shared.core, channel, shared.listening.signal);
    },
    stopListening,
  };
}
