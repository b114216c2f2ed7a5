// Compares a tab with how it was when an action began.
import { Difference } from "../see/changes.ts";
import type { Frame, Handle } from "../see/frame.ts";
import type { SightInFrame } from "../see/sights.ts";
import type { Turn } from "../turn.ts";
import type { Acted } from "./progress.ts";

export interface Claims extends Acted {
  /** The element that it acted on, whose getting the focus is no news. */
  target?: { frame: Frame; item: { id: number; name?: string } };
  /** It has seen its own effect, or needs none: there is nothing more to wait for, and no change is no surprise. */
  sure?: boolean;
  /** It ended with the pointer or with keys, so the page must have had events, and may only look different. */
  isInput?: boolean;
}

export class Effects {
  readonly #turn: Turn;
  readonly #focusedBefore: Handle | undefined;
  readonly #inputsBefore: Map<Frame, number | undefined>;
  #difference: Difference | undefined;

  constructor(turn: Turn) {
    const { view } = turn.tab;
    this.#turn = turn;
    this.#focusedBefore = view.focused;
    this.#inputsBefore = new Map(view.frames.map((frame) => [frame, frame.latest?.inputs]));
  }

  difference(before = this.#turn.tab.seen.lines): Difference {
    const { lines } = this.#turn.tab.view;
    if (this.#difference?.before !== before || this.#difference.after !== lines)
      this.#difference = new Difference(this.#turn.refs, before, lines);
    return this.#difference;
  }

  /** Whether the latest look shows that the action did anything. */
  areShown(claims: Claims): boolean {
    const { tab, access, linesWhenReached } = this.#turn;
    if (tab.view.main !== tab.seen.main)
      return !tab.view.main?.isRead || tab.view.lines.length > 0 || tab.url === "about:blank";
    return (
      Boolean(claims.sure) ||
      tab.url !== tab.seen.url ||
      tab.hasNews(access) ||
      this.strayFocus(claims) !== undefined ||
      !this.difference(linesWhenReached).isEmpty
    );
  }

  /** The element that has got the focus, unless it is the action's target. */
  strayFocus({ target }: Claims): Handle | undefined {
    const { focused } = this.#turn.tab.view;
    if (!focused || focused.item.id === this.#focusedBefore?.item.id) return undefined;
    return focused.frame === target?.frame && focused.item.id === target.item.id ? undefined : focused;
  }

  /** Whether it is certain that no document had any input. */
  get isInputLost(): boolean {
    const { main, hidden } = this.#turn.tab.view;
    const isUntouched = (frame: Frame): boolean => {
      const { inputs, focused } = frame.latest ?? {};
      // What has the focus and no line may be a hidden frame, through which some editors take their keys.
      const isAllInView =
        frame.stuckChildren.size === 0 && (focused === undefined || frame.placed(focused) !== undefined);
      return inputs !== undefined && !this.#hadInput(frame) && isAllInView;
    };
    return main !== undefined && hidden.size === 0 && main.family().every(isUntouched);
  }

  /** Looks are asked about only if the lines say nothing, or only what a clock on the page would. */
  async sights({ isInput }: Claims): Promise<SightInFrame[]> {
    const { tab, linesWhenReached } = this.#turn;
    const { view, seen } = tab;
    const frames = view.frames.filter((frame) => frame.latest?.mayLookDifferent && this.#hadInput(frame));
    if (!isInput || frames.length === 0 || view.main !== seen.main || tab.url !== seen.url) return [];
    const difference = this.difference(linesWhenReached);
    const { isEmpty } = difference;
    if (!isEmpty && !(frames.some(({ latest }) => latest?.hasTicked) && difference.isOnlyNumbers)) return [];
    const answers = await this.#turn.inEachFrame(({ document }) => document.call("sights"), frames);
    const found = answers.flatMap(({ frame, result }) => result.map((sight) => ({ ...sight, frame })));
    return found.filter(({ isDoubt }) => isEmpty || !isDoubt);
  }

  #hadInput(frame: Frame): boolean {
    return frame.latest?.inputs !== this.#inputsBefore.get(frame);
  }
}
