// Keeps input and pictures to the hosts that the caller may use, wherever the tab, the pointer and the focus go.
import { cancelled } from "../../base/errors.ts";
import type { NodeId, Point } from "../../contract/page/api.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { DocumentDriver, PageDriver } from "../../drivers/driver.ts";
import type { Operation } from "../operation.ts";
import type { Tab } from "../tab.ts";

export function checkedPage(tab: Tab, operation: Operation): PageDriver {
  const { driver: page, view, journal } = tab;
  const { access } = operation;
  if (!access.scope) return page;

  async function descend(subject: string, frameIn: (document: DocumentDriver) => Promise<NodeId | null>) {
    let document: DocumentDriver | undefined = await page.mainDocument();
    await access.requirePage(tab, document);
    while (document) {
      const frame: NodeId | null = await frameIn(document);
      document = frame === null ? undefined : await document.contentOf(frame);
      if (document) await access.requireDocument(document, subject);
    }
    // A dialog can hold these questions up until their command has been answered, and then no input may follow.
    if (operation.isOver) throw cancelled();
  }
  function requirePoint(start: Point): Promise<void> {
    let point = start;
    return descend("The frame at that point is from", async (document) => {
      const hit = await document.call("hitTest", point);
      point = hit?.inner ?? point;
      return hit?.inner ? hit.item.id : null;
    });
  }
  const requireFocus = (): Promise<void> =>
    descend("The frame that has the focus is from", (document) => document.module(ACCESS).focusedFrame());
  const requireDrawn = (): void => access.requireAll(view.hidden);

  const { exporter } = page;
  return overriding(page, {
    mouse: checked(page.mouse.bind(page), async (inputs) => {
      const points = new Set(inputs.flatMap(({ type, point }) => (type === "move" ? [] : point)));
      for (const point of points) await requirePoint(point);
    }),
    tap: page.tap && checked(page.tap.bind(page), requirePoint),
    keys: checked(page.keys.bind(page), requireFocus),
    insertText: checked(page.insertText.bind(page), requireFocus),
    screenshot: checked(page.screenshot.bind(page), requireDrawn),
    exporter:
      exporter &&
      overriding(exporter, {
        pdf: checked(exporter.pdf.bind(exporter), requireDrawn),
        mhtml: checked(exporter.mhtml.bind(exporter), () => access.requireAll(journal.frameOrigins())),
      }),
  });
}

function checked<Args extends unknown[], Result>(
  run: (...args: Args) => Promise<Result>,
  check: (...args: NoInfer<Args>) => unknown,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    await check(...args);
    return run(...args);
  };
}

function overriding<Target extends object>(target: Target, overrides: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, key) {
      const value = overrides[key as keyof Target] ?? target[key as keyof Target];
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}
