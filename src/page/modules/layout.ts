import type { Box } from "../../contract/page/api.ts";
import type { LayoutApi } from "../../contract/page/modules/layout.ts";
import type { Core } from "../core.ts";
import { culpritOf } from "./debug/culprit.ts";
import { checkLayout } from "./debug/faults.ts";

/** Intersection over union. */
function fit(region: Box, { left, top, width, height }: DOMRect): number {
  const [x, y] = [left + scrollX, top + scrollY];
  const across = Math.min(region.x + region.width, x + width) - Math.max(region.x, x);
  const down = Math.min(region.y + region.height, y + height) - Math.max(region.y, y);
  return across > 0 && down > 0 ? (across * down) / (region.width * region.height + width * height - across * down) : 0;
}

export default (core: Core): LayoutApi => {
  let undo: (() => void)[] = [];

  function stillAnimation(animation: Animation): void {
    if (animation.playState !== "running" || animation.timeline !== document.timeline) return;
    const { currentTime, playbackRate } = animation;
    const end = Number(animation.effect?.getComputedTiming().endTime);
    // Not `pause`, which would cut a CSS animation loose from its play state for good.
    if (Number.isFinite(end) && playbackRate !== 0) animation.finish();
    else {
      Object.assign(animation, { playbackRate: 0, currentTime: 0 });
      undo.push(() => Object.assign(animation, { playbackRate, currentTime }));
    }
  }

  return {
    check: () => checkLayout(core),
    frames: () => ({
      url: location.href,
      children: core.selectAll("iframe, frame").map((element) => ({
        item: core.describe(element),
        src: (element as HTMLIFrameElement).src,
        visible: core.isDrawn(element),
      })),
    }),
    async still() {
      await Promise.race([document.fonts.ready, new Promise((resolve) => setTimeout(resolve, 2000))]);
      for (const root of core.allRoots()) root.getAnimations().forEach(stillAnimation);
      // An animation hides the caret without a change to the DOM.
      for (const field of core.selectAll(":focus")) {
        const hiding = field.animate({ caretColor: ["transparent", "transparent"] }, { fill: "forwards" });
        undo.push(() => hiding.cancel());
      }
    },
    resume() {
      for (const step of undo) step();
      undo = [];
    },
    boxes: (ids) =>
      ids.flatMap((id) => core.boxesOf(core.elementOf(id))).map(({ x, y, width, height }) => ({ x, y, width, height })),
    fitting(regions) {
      const drawn = core
        .selectAll("*")
        .filter((element) => element.checkVisibility({ visibilityProperty: true }))
        .map((element) => ({ element, box: element.getBoundingClientRect() }));
      return regions.map((region) => {
        let best: Element | undefined;
        let bestFit = Number.MIN_VALUE;
        for (const { element, box } of drawn) {
          // Of equals the later one wins, which is the inner one.
          const score = fit(region, box);
          if (score >= bestFit) [best, bestFit] = [element, score];
        }
        return best ? culpritOf(core, best) : null;
      });
    },
  };
};
