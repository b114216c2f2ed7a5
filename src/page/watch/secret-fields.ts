// Tells the engine what the password, card and code fields hold, also if the page is about to empty them or leave.
import type { SecretField, Secrets } from "../../contract/page/api.ts";
import { codeBoxesAround, holdsSecret } from "../aria/secret.ts";
import { focusedElement } from "../roots.ts";
import { watchedSecretFields } from "./unannounced.ts";
import { RUNS_SCRIPTS, standingSelection } from "./watch.ts";

const passwordFields = standingSelection('input[type="password"]');
/** For the boxes of a code, the whole code is kept under the parent of the first. */
const lastValues = new WeakMap<Element, string>();
const unreported: SecretField[] = [];
let wake: (() => void) | undefined;

function secretFields(): HTMLInputElement[] {
  const fields = new Set([...watchedSecretFields(), ...passwordFields(), focusedElement()]);
  return [...fields].filter((field): field is HTMLInputElement => field !== null && holdsSecret(field));
}

/** What the fields hold now. A value that is new is also kept until it has been told. */
function readValues(fields: HTMLInputElement[]): SecretField[] {
  const read = (field: Element, name: string, value: string): SecretField => {
    const before = lastValues.get(field) ?? "";
    const isOneKeyOn = value.slice(0, -1) === before || before.slice(0, -1) === value;
    if (value && value !== before) unreported.push({ name, value, replaces: isOneKeyOn ? before : undefined });
    lastValues.set(field, value);
    return { name, value };
  };
  const values = fields.flatMap((field) => {
    const boxes = codeBoxesAround(field);
    if (!boxes?.[0]?.parentElement) return read(field, field.name, field.value);
    const digits = boxes.map((box) => read(box, box.name, box.value));
    return [...digits, read(boxes[0].parentElement, "", digits.map(({ value }) => value).join(""))];
  });
  return values.filter(({ value }) => value !== "");
}

export function secrets(): Secrets {
  const fields = secretFields();
  const values = readValues(fields);
  // An opaque origin throws at the mere reading of its cookies.
  const cookies = origin === "null" ? "" : document.cookie;
  return { fields: [...unreported.splice(0), ...values], hasFields: fields.length > 0, cookies };
}

function onEvent(): void {
  readValues(secretFields());
  if (unreported.length > 0) wake?.();
}

export async function nextSecrets(): Promise<Secrets> {
  if (RUNS_SCRIPTS) {
    // Input is heard before the page can empty the field, and a key after the page has put it in a box itself.
    for (const type of ["input", "formdata"]) addEventListener(type, onEvent, true);
    for (const type of ["keydown", "paste"]) addEventListener(type, onEvent);
  }
  if (unreported.length === 0) {
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  return secrets();
}
