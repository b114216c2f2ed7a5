// The browser keeps these measurements from the start of the page, so nothing has to run until they are asked for.
import { type MetricWithAttribution, onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals/attribution";
import type { Culprit } from "../../contract/page/modules/layout.ts";
import type { Vital, VitalsApi } from "../../contract/page/modules/vitals.ts";
import type { Core } from "../core.ts";
import { culpritOf } from "./debug/culprit.ts";

/** First paint, then the shifts that wait for it, then the library's own idle work. */
const REPORTING_ROUNDS = 4;

function nextIdle(): Promise<unknown> {
  return new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve, { timeout: 200 })));
}

function slowestBlocker(): string | undefined {
  const resources = performance.getEntriesByType("resource") as (PerformanceResourceTiming & {
    renderBlockingStatus?: string;
  })[];
  return resources
    .filter(({ renderBlockingStatus }) => renderBlockingStatus === "blocking")
    .sort((a, b) => b.responseEnd - a.responseEnd)[0]?.name;
}

export default (core: Core): VitalsApi => {
  const metrics = new Map<string, MetricWithAttribution>();
  const name = (node: Node | null | undefined): Culprit | undefined => {
    const element = node instanceof Element ? node : node?.parentElement;
    return element?.isConnected ? culpritOf(core, element) : undefined;
  };
  for (const observe of [onLCP, onCLS, onINP, onFCP, onTTFB]) {
    observe((metric) => metrics.set(metric.name, metric), { reportAllChanges: true });
  }

  /** What moved is seldom to blame: look before it for something as tall as the distance that it went. */
  function pusherOf(moved: Node | null | undefined, pixels: number): Element | undefined {
    for (let at = moved instanceof Element ? moved : moved?.parentElement; at; at = core.drawnParent(at)) {
      const gap =
        Number.parseFloat(getComputedStyle(at).marginTop) +
        (Number.parseFloat(getComputedStyle(at.parentElement ?? at).rowGap) || 0);
      for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
        const fits = [before, ...before.querySelectorAll("*")].slice(0, 200).findLast((element) => {
          const { marginTop, marginBottom } = getComputedStyle(element);
          const spare = pixels - element.getBoundingClientRect().height;
          return (
            spare < pixels &&
            spare >= -1 &&
            spare <= Number.parseFloat(marginTop) + Number.parseFloat(marginBottom) + gap + 1
          );
        });
        if (fits) return fits;
      }
    }
    return undefined;
  }

  function causeOf(metric: MetricWithAttribution): Omit<Vital, "name" | "value" | "rating"> {
    switch (metric.name) {
      case "LCP": {
        const { lcpEntry, url, timeToFirstByte, resourceLoadDelay, resourceLoadDuration, elementRenderDelay } =
          metric.attribution;
        const parts = {
          "first byte": timeToFirstByte,
          "load delay": resourceLoadDelay,
          load: resourceLoadDuration,
          "render delay": elementRenderDelay,
        };
        return { element: name(lcpEntry?.element), url, parts };
      }
      case "CLS": {
        const { largestShiftSource: source, largestShiftTime = 0 } = metric.attribution;
        if (!source) return { parts: {} };
        const [across, down] = [
          source.currentRect.x - source.previousRect.x,
          source.currentRect.y - source.previousRect.y,
        ];
        const shift = {
          pixels: Math.round(Math.hypot(across, down)),
          at: largestShiftTime,
          pusher: name(pusherOf(source.node, down)),
        };
        return { element: name(source.node), shift, parts: {} };
      }
      case "INP": {
        const { inputDelay, processingDuration, presentationDelay, longestScript } = metric.attribution;
        const script = longestScript && {
          url: longestScript.entry.sourceURL,
          name: longestScript.entry.sourceFunctionName,
          milliseconds: longestScript.intersectingDuration,
        };
        const parts = { "input delay": inputDelay, handlers: processingDuration, painting: presentationDelay };
        return { element: name(metric.entries.find(({ target }) => target)?.target), script, parts };
      }
      case "FCP":
        return {
          url: slowestBlocker(),
          parts: { "first byte": metric.attribution.timeToFirstByte, "after it": metric.attribution.firstByteToFCP },
        };
      case "TTFB": {
        const { waitingDuration, cacheDuration, dnsDuration, connectionDuration, requestDuration } = metric.attribution;
        return {
          parts: {
            "redirects and queue": waitingDuration,
            cache: cacheDuration,
            dns: dnsDuration,
            connect: connectionDuration,
            server: requestDuration,
          },
        };
      }
    }
  }

  return {
    async measure() {
      for (let round = 0; round < REPORTING_ROUNDS; round++) await nextIdle();
      core.beginDescribing();
      return [...metrics.values()].map((metric) => ({
        name: metric.name,
        value: metric.value,
        rating: metric.rating,
        ...causeOf(metric),
      }));
    },
  };
};
