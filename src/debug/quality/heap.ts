// Reads V8's heap snapshots: what takes the room, and what keeps it alive.
import type { PageNodeApi } from "../../contract/page/api.ts";

export interface HeapFile {
  snapshot: {
    meta: {
      node_fields: string[];
      node_types: [string[]];
      edge_fields: string[];
      edge_types: [string[]];
      location_fields: string[];
    };
  };
  nodes: number[];
  edges: number[];
  locations: number[];
  strings: string[];
}

export interface Tally {
  count: number;
  /** Of the objects themselves, without what they refer to. */
  bytes: number;
}

/** The engine's own, which come and go as code is compiled. */
const INTERNAL_TYPES = new Set(["code", "hidden", "synthetic", "object shape"]);
/** What the engine is working on just now. Its compiler holds functions here, ours too, in no world. */
const PASSING_ROOTS = new Set(["(Handle scope)", "(Stack roots)", "(Compilation cache)"]);
const PATH_STEPS = 5;
const SAMPLED_OBJECTS = 500;
/** By this, the world of the in-page script is known. */
const OUR_FUNCTION: keyof PageNodeApi = "installModule";

export interface Specimen {
  /** The last steps of the shortest path to it, such as `Window.cache → Array[]`. */
  heldBy: string;
  /** Where its constructor or function is; lines and columns count from 1. */
  origin?: { scriptId: string; line: number; column: number };
}

export class Heap {
  readonly classes = new Map<string, Tally>();
  /** Objects that are made later get higher ids. */
  lastId = 0;
  readonly #file: HeapFile;
  readonly #nodeWidth: number;
  readonly #edgeWidth: number;
  readonly #field: Record<string, number>;
  readonly #members = new Map<string, number[]>();
  readonly #firstEdges: Int32Array;
  /** For each node, the one before it on the shortest path from the root, and the edge between them. */
  readonly #parents: Int32Array;
  readonly #parentEdges: Int32Array;

  constructor(file: HeapFile) {
    const { node_fields, edge_fields } = file.snapshot.meta;
    const size = file.nodes.length / node_fields.length;
    this.#file = file;
    this.#nodeWidth = node_fields.length;
    this.#edgeWidth = edge_fields.length;
    this.#field = Object.fromEntries(node_fields.map((name, index) => [name, index]));
    this.#firstEdges = new Int32Array(size + 1);
    this.#parents = new Int32Array(size).fill(-1);
    this.#parentEdges = new Int32Array(size);
    for (let node = 0; node < size; node++) {
      this.#firstEdges[node + 1] = (this.#firstEdges[node] ?? 0) + this.#get(node, "edge_count") * this.#edgeWidth;
    }
    for (const node of this.#reachThePage()) this.#count(node);
  }

  get bytes(): number {
    return [...this.classes.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Of a class's objects with ids after `sinceId`, one of those that are held in the way that holds the most. */
  specimenOf(className: string, sinceId: number): Specimen {
    const sizeOf = (node: number): number => this.#get(node, "self_size");
    const fresh = (this.#members.get(className) ?? [])
      .filter((node) => this.#get(node, "id") > sinceId)
      .sort((a, b) => sizeOf(b) - sizeOf(a));
    const stride = Math.ceil(fresh.length / SAMPLED_OBJECTS);
    const ways = new Map<string, { node: number; bytes: number }>();
    fresh.forEach((node, index) => {
      if (index % stride !== 0) return;
      const heldBy = this.#holdersOf(node);
      ways.set(heldBy, { node, bytes: (ways.get(heldBy)?.bytes ?? 0) + sizeOf(node) * (index === 0 ? 1 : stride) });
    });
    const [heldBy = "", way] = [...ways].sort(([, a], [, b]) => b.bytes - a.bytes)[0] ?? [];
    return { heldBy, origin: way && this.#originOf(way.node) };
  }

  #originOf(node: number): Specimen["origin"] {
    const { locations, snapshot } = this.#file;
    const fields = snapshot.meta.location_fields;
    for (let at = 0; at < locations.length; at += fields.length) {
      const get = (field: string): number => locations[at + fields.indexOf(field)] ?? 0;
      if (get("object_index") === node * this.#nodeWidth)
        return { scriptId: String(get("script_id")), line: get("line") + 1, column: get("column") + 1 };
    }
    return undefined;
  }

  #holdersOf(held: number): string {
    const steps: string[] = [];
    for (let node = held; node > 0 && steps.length < PATH_STEPS; ) {
      const { type, key } = this.#edge(this.#parentEdges[node] ?? 0);
      node = this.#parents[node] ?? 0;
      // A variable's name says more than whatever leads to its scope.
      if (type === "context") return [`variable ${key}`, ...steps].join(" → ");
      const holder = this.#classOf(node);
      if (holder && !holder.startsWith("("))
        steps.unshift(holder + (type === "property" ? `.${key}` : type === "element" ? "[]" : ""));
    }
    return steps.join(" → ");
  }

  #count(node: number): void {
    this.lastId = Math.max(this.lastId, this.#get(node, "id"));
    const name = this.#classOf(node);
    if (name === undefined) return;
    const tally = this.classes.get(name) ?? { count: 0, bytes: 0 };
    tally.count++;
    tally.bytes += this.#get(node, "self_size");
    if (tally.count === 1) this.#members.set(name, []);
    this.#members.get(name)?.push(node);
    this.classes.set(name, tally);
  }

  #get(node: number, field: string): number {
    return this.#file.nodes[node * this.#nodeWidth + (this.#field[field] ?? Number.NaN)] ?? 0;
  }

  #typeOf(node: number): string {
    return this.#file.snapshot.meta.node_types[0][this.#get(node, "type")] ?? "";
  }

  #classOf(node: number): string | undefined {
    const type = this.#typeOf(node);
    const name = this.#file.strings[this.#get(node, "name")] ?? "";
    if (INTERNAL_TYPES.has(type)) return undefined;
    if (type === "closure") return name ? `${name}()` : "(function)";
    if (type !== "object" && type !== "native") return type.endsWith("string") ? "(string)" : `(${type})`;
    if (name.startsWith("system / JSArrayBufferData")) return "(buffer)";
    if (/^(system \/|InternalNode|blink::|cppgc::)/.test(name)) return undefined;
    // An element's name is its whole start tag, and a window's has its address.
    const plain = name.replace(/^(Detached )?<([\w-]+).*/s, "$1<$2>").replace(/ (\/|\[JSGlobal|\(global).*/s, "");
    return this.#get(node, "detachedness") === 2 && !plain.startsWith("Detached") ? `Detached ${plain}` : plain;
  }

  #edge(at: number): { type?: string; key?: string; to: number } {
    const { edges, strings, snapshot } = this.#file;
    const type = snapshot.meta.edge_types[0][edges[at] ?? 0];
    const key = type === "element" || type === "hidden" ? undefined : strings[edges[at + 1] ?? 0];
    return { type, key, to: (edges[at + 2] ?? 0) / this.#nodeWidth };
  }

  #follow(node: number | undefined, name: string): number | undefined {
    if (node === undefined) return undefined;
    // From the end, where an object's map is.
    for (
      let at = (this.#firstEdges[node + 1] ?? 0) - this.#edgeWidth;
      at >= (this.#firstEdges[node] ?? 0);
      at -= this.#edgeWidth
    ) {
      const { key, to } = this.#edge(at);
      if (key === name) return to;
    }
    return undefined;
  }

  #worldOf(node: number): number | undefined {
    return this.#follow(this.#follow(this.#follow(node, "map"), "map"), "native_context");
  }

  /** Every node that is alive without Tiller's in-page script, which shares the heap. The nearest come first. */
  #reachThePage(): number[] {
    const ours = new Set<number | undefined>();
    const seen = new Uint8Array(this.#parents.length).fill(1, 0, 1);
    for (let node = 0; node < this.#parents.length; node++) {
      const name = this.#file.strings[this.#get(node, "name")] ?? "";
      if (name === OUR_FUNCTION) ours.add(this.#worldOf(node));
      else if (this.#typeOf(node) === "synthetic" && PASSING_ROOTS.has(name)) seen[node] = 1;
    }
    ours.delete(undefined);
    const reached = [0];
    for (const node of reached) {
      for (let at = this.#firstEdges[node] ?? 0; at < (this.#firstEdges[node + 1] ?? 0); at += this.#edgeWidth) {
        const { type, to } = this.#edge(at);
        if (type === "weak" || seen[to]) continue;
        seen[to] = 1;
        if (ours.has(to) || ours.has(this.#worldOf(to))) continue;
        this.#parents[to] = node;
        this.#parentEdges[to] = at;
        reached.push(to);
      }
    }
    return reached;
  }
}
