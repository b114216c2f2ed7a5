// Finds a document's items by id and by likeness. A small change to its lines is a small change here.
import type { Item, Line, NodeId } from "../../contract/page/api.ts";

export interface Placed {
  item: Item;
  /** The heading above it, which tells one step's "Next" from another's. */
  heading: string;
}

/** The items of one name. In a long grid they are thousands, so they are told apart once and only when asked. */
interface Namesakes {
  all: Set<Placed>;
  byIdentity?: Map<string, Set<Placed>>;
}

export function itemsOf({ parts }: Line): Item[] {
  return parts.filter((part) => typeof part === "object");
}

const isHeading = (line: Line): boolean => itemsOf(line).some(({ kind }) => kind === "heading");

function identityOf({ item, heading }: Placed): string {
  return `${item.role}\n${heading}\n${item.context?.join("\n")}`;
}

function file(byIdentity: Map<string, Set<Placed>>, placed: Placed): void {
  const identity = identityOf(placed);
  byIdentity.set(identity, (byIdentity.get(identity) ?? new Set<Placed>()).add(placed));
}

export class ItemIndex {
  readonly #byId = new Map<NodeId, Placed>();
  readonly #byName = new Map<string, Namesakes>();
  /** An element is on two lines, and goes by the first. */
  #hasRepeats = false;

  constructor(lines: Line[]) {
    let heading = "";
    for (const line of lines) heading = this.#add(line, heading);
  }

  placed(id: NodeId): Placed | undefined {
    return this.#byId.get(id);
  }

  /** The item that could be taken for this one, if there is just one. That may be the item itself. */
  soleTwinOf(placed: Placed): Placed | undefined {
    const namesakes = this.#byName.get(placed.item.name);
    if (!namesakes) return undefined;
    if (namesakes.all.size === 1 && namesakes.all.has(placed)) return placed;
    if (!namesakes.byIdentity) {
      namesakes.byIdentity = new Map();
      for (const one of namesakes.all) file(namesakes.byIdentity, one);
    }
    const [twin, other] = namesakes.byIdentity.get(identityOf(placed)) ?? [];
    return other ? undefined : twin;
  }

  /** `added` are positions in `lines`, in order. False if the change reaches further, and a new index is needed. */
  update(lines: Line[], dropped: Line[], added: number[]): boolean {
    if (this.#hasRepeats || dropped.some(isHeading) || added.some((at) => isHeading(lines[at] as Line))) return false;
    for (const item of dropped.flatMap(itemsOf)) this.#remove(item);
    let heading = "";
    let known = -1;
    for (const at of added) {
      heading = this.#add(lines[at] as Line, this.#headingBetween(lines, known, at) ?? heading);
      known = at;
    }
    return !this.#hasRepeats;
  }

  #headingBetween(lines: Line[], after: number, before: number): string | undefined {
    for (let at = before - 1; at > after; at--) {
      const last = itemsOf(lines[at] as Line).at(-1);
      if (last) return this.#byId.get(last.id)?.heading;
    }
    return undefined;
  }

  /** Gives the heading that the next line is under. */
  #add({ parts }: Line, headingAbove: string): string {
    let heading = headingAbove;
    for (const item of parts) {
      if (typeof item !== "object") continue;
      if (this.#byId.has(item.id)) {
        this.#hasRepeats = true;
        continue;
      }
      if (item.kind === "heading") heading = item.name;
      const placed = { item, heading };
      const namesakes = this.#byName.get(item.name) ?? { all: new Set<Placed>() };
      this.#byId.set(item.id, placed);
      this.#byName.set(item.name, namesakes);
      namesakes.all.add(placed);
      if (namesakes.byIdentity) file(namesakes.byIdentity, placed);
    }
    return heading;
  }

  #remove({ id, name }: Item): void {
    const placed = this.#byId.get(id);
    const namesakes = this.#byName.get(name);
    if (!placed || !namesakes) return;
    this.#byId.delete(id);
    namesakes.all.delete(placed);
    if (namesakes.all.size === 0) this.#byName.delete(name);
    const twins = namesakes.byIdentity?.get(identityOf(placed));
    if (twins?.delete(placed) && twins.size === 0) namesakes.byIdentity?.delete(identityOf(placed));
  }
}
