// Saved pictures. Each is a PNG, and a JSON record of how it was taken.
import { readdir, readFile } from "node:fs/promises";
import type { PNG } from "pngjs";
import * as z from "zod";
import { writeOutput } from "../../artifacts/artifacts.ts";
import { systemCode, TillerError, tillerError } from "../../base/errors.ts";
import { changeFile, jsonText } from "../../base/locked-file.ts";
import { decode } from "./shot.ts";

const SUFFIX = ".baseline";
const Box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const Baseline = z.object({
  version: z.literal(1),
  url: z.string(),
  savedAt: z.iso.datetime(),
  full: z.boolean(),
  area: Box,
  maskTargets: z.array(z.string()),
  masks: z.array(Box),
});

export type Baseline = z.output<typeof Baseline>;

/** Gives the real path of a file in the folder, once policy has allowed it. */
export type Resolve = (file: string) => Promise<string>;

export async function saveBaseline(resolve: Resolve, name: string, baseline: Baseline, png: Buffer): Promise<string> {
  const path = await resolve(`${name}${SUFFIX}.png`);
  // The record's lock covers the picture too, so that the two always come from one save.
  await changeFile(await resolve(`${name}${SUFFIX}.json`), () => writeOutput(path, png).then(() => jsonText(baseline)));
  return path;
}

export function readRecord(resolve: Resolve, name: string): Promise<Baseline> {
  return explained(name, async () => {
    const bytes = await readFile(await resolve(`${name}${SUFFIX}.json`));
    return Baseline.parse(JSON.parse(new TextDecoder().decode(bytes)));
  });
}

export function readPicture(resolve: Resolve, name: string): Promise<PNG> {
  return explained(name, async () => decode(await readFile(await resolve(`${name}${SUFFIX}.png`))));
}

async function explained<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  const remedy = { goal: "Save it", command: "baseline save", input: { name } };
  try {
    return await read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") throw tillerError("not-found", `There is no baseline ${name}.`, remedy);
    if (error instanceof TillerError || systemCode(error)) throw error;
    throw tillerError("file", `The baseline ${name} is damaged, or from a later version of Tiller.`, remedy);
  }
}

export async function baselineNames(resolve: Resolve): Promise<string[]> {
  const files = await readdir(await resolve(".")).catch((error: unknown) =>
    systemCode(error) === "ENOENT" ? [] : Promise.reject(error),
  );
  const ending = `${SUFFIX}.json`;
  return files.flatMap((file) => (file.endsWith(ending) ? file.slice(0, -ending.length) : [])).sort();
}
