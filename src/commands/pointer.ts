import * as z from "zod";
import { hasCode, usageError } from "../base/errors.ts";
import type { Spell } from "../contract/catalogue/spelling.ts";
import type { MouseInput } from "../drivers/driver.ts";
import type { Aim } from "../tab/act/aim.ts";
import { drag } from "../tab/act/drag.ts";
import { parseModifier } from "../tab/act/keyboard.ts";
import { type ClickOptions, click, hover, sendMouse } from "../tab/act/pointer.ts";
import { scroll } from "../tab/act/scroll.ts";
import { unclickableOption } from "../tab/act/select.ts";
import type { Target as ParsedTarget } from "../tab/see/target.ts";
import type { Outcome } from "../tab/settle/observe.ts";
import type { Turn } from "../tab/turn.ts";
import { action } from "./define.ts";
import { PointText, Target } from "./inputs.ts";

const Button = z.enum(["left", "right", "middle"]).optional();
const Offset = PointText.optional().describe("X,Y from the element's top left corner, in place of its middle.");

const ClickInput = {
  target: Target,
  button: Button,
  modifiers: z
    .array(z.string())
    .transform((words) => words.flatMap((word) => word.split(/[,+]/)).map(parseModifier))
    .optional()
    .describe("Keys to hold: Alt, Control, Meta, Shift."),
  offset: Offset,
};

function outcomeOf(turn: Turn, target: ParsedTarget, { handle, control, warnings }: Aim): Outcome {
  const item = { ...handle.item, id: control ?? handle.item.id };
  return {
    isInput: true,
    target: { ...handle, item },
    warnings,
    notes: target.by === "point" ? [`hit ${turn.label(handle)}`] : [],
  };
}

async function clickOn(
  { target, ...options }: ClickOptions & { target: ParsedTarget },
  { turn, spell }: { turn: Turn; spell: Spell },
): Promise<Outcome> {
  const aimed = await click(turn, target, options).catch(async (error: unknown) => {
    throw (hasCode(error, "hidden") && (await unclickableOption(turn, target))) || error;
  });
  const outcome = outcomeOf(turn, target, aimed);
  const noting = (note: string): Outcome => ({ ...outcome, sure: true, notes: [...(outcome.notes ?? []), note] });
  const { role, options: choices } = aimed.handle.item;
  if (role === "combobox" && choices) {
    const choose = spell("select", { target: turn.refs.show(aimed.handle), options: ["LABEL"] });
    return noting(`its list is the browser's own, and cannot be clicked in: ${choose}`);
  }
  if (!/^(textbox|searchbox|spinbutton)$/.test(role)) return outcome;
  // All that a click in a field has to do is to put the caret there.
  const focused = await turn.call(aimed.handle.frame, "focused");
  return focused?.editable ? noting(`focus: ${turn.label(aimed.handle)}`) : outcome;
}

export const pointer = [
  action({
    name: "click",
    summary: "Click an element or a point, and report what changed.",
    input: ClickInput,
    positionals: ["target"],
    examples: ["click @e4", "click 'button \"Save\"' --until Saved", "click 320,240 --button right"],
    act: clickOn,
  }),
  action({
    name: "dblclick",
    summary: "Double-click an element or a point.",
    input: ClickInput,
    positionals: ["target"],
    examples: ["dblclick @e7"],
    act: (input, context) => clickOn({ ...input, count: 2 }, context),
  }),
  action({
    name: "hover",
    summary: "Move the pointer onto an element.",
    input: { target: Target, offset: Offset },
    positionals: ["target"],
    examples: ["hover 'link \"Products\"'"],
    act: async ({ target, offset }, { turn }) => ({
      ...outcomeOf(turn, target, await hover(turn, target, offset)),
      expectsNoEffect: true,
    }),
  }),
  action({
    name: "drag",
    summary: "Drag from one element or point to another, or by a distance.",
    input: {
      from: Target,
      to: Target.optional(),
      by: PointText.optional().describe("A distance DX,DY, in place of a destination."),
      fromOffset: Offset,
      toOffset: Offset,
    },
    positionals: ["from", "to"],
    examples: ["drag @e3 @e9", "drag @e3 640,300", "drag @e5 --by 120,0"],
    async act({ from, to, by, fromOffset, toOffset }, { turn }) {
      const end = to && !by ? { target: to, offset: toOffset } : by && !to ? { by } : undefined;
      if (!end)
        throw usageError("drag needs either a destination or a distance.", {
          goal: "For example",
          command: "drag",
          input: { from: "@e3", to: "@e9" },
        });
      return outcomeOf(turn, from, await drag(turn, { target: from, offset: fromOffset }, end));
    },
  }),
  action({
    name: "mouse",
    summary: "Move, press or release the mouse, or turn its wheel.",
    input: {
      action: z.enum(["move", "down", "up", "wheel"]),
      point: PointText.optional().describe("X,Y in the viewport; for the wheel, the distance DX,DY."),
      button: Button,
    },
    positionals: ["action", "point"],
    examples: ["mouse move 200,120", "mouse down", "mouse wheel 0,400"],
    async act({ action: type, point, button = "left" }, { turn }) {
      const { pointer: here } = turn.tab;
      let inputs: MouseInput[];
      if (type === "down" || type === "up") {
        const press: MouseInput = { type, point: point ?? here, button, clickCount: 1 };
        inputs = point ? [{ type: "move", point }, press] : [press];
      } else if (!point)
        throw usageError(`mouse ${type} needs two numbers.`, {
          goal: "For example",
          command: "mouse",
          input: { action: type, point: "0,400" },
        });
      else inputs = [type === "move" ? { type, point } : { type, point: here, delta: point }];
      await sendMouse(turn, inputs);
      // The compositor scrolls first, and tells the page a frame later.
      if (type === "wheel") await turn.call(await turn.mainFrame(), "activity");
      return { isInput: true, sure: type !== "up" };
    },
  }),
  action({
    name: "scroll",
    summary: "Scroll the page or an element by most of a screen, and say where it is.",
    input: {
      direction: z.enum(["up", "down", "left", "right", "top", "bottom"]),
      target: Target.optional(),
      amount: z.int().positive().optional().describe("Pixels."),
    },
    positionals: ["direction", "target"],
    examples: ["scroll down", "scroll bottom @e8"],
    act: ({ direction, target, amount }, { turn }) => scroll(turn, direction, target, amount),
  }),
];
