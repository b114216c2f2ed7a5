// Named secrets. Values are in the system's keyring or a private file; names and origins are with the grants.
import { join } from "node:path";
import type { AsyncEntry } from "@napi-rs/keyring";
import * as z from "zod";
import { tillerError, usageError } from "../base/errors.ts";
import { changeFile } from "../base/locked-file.ts";
import { shortHash } from "../base/paths.ts";
import { didYouMean } from "../base/suggest.ts";
import { readJsonFile } from "../settings/json-file.ts";
import { changeGrants, readGrants, type SecretEntry } from "./grants.ts";

const Values = z.strictObject({
  version: z.literal(1).default(1),
  values: z.array(z.tuple([z.string(), z.string()])).default([]),
});

const valuesFile = (home: string): string => join(home, "secrets.json");
const fileValues = (home: string): Map<string, string> => new Map(readJsonFile(valuesFile(home), Values).values);

export function findSecret(home: string, name: string): SecretEntry {
  const { secrets } = readGrants(home);
  const entry = secrets.find((one) => one.name === name);
  if (entry) return entry;
  const hint = didYouMean(
    name,
    secrets.map((one) => one.name),
  );
  const message = `There is no secret ${JSON.stringify(name)}.${hint}`;
  throw tillerError("not-found", message, { goal: "List them", command: "secret list" });
}

export async function saveSecret(
  home: string,
  about: Pick<SecretEntry, "name" | "origin" | "kind">,
  value: string,
  useKeyring: boolean,
): Promise<SecretEntry> {
  if (about.kind === "totp") await currentCode(value);
  const entry: SecretEntry = { ...about, store: "file", savedAt: new Date().toISOString() };
  await changeGrants(home, async (grants) => {
    const earlier = grants.secrets.find(({ name }) => name === entry.name);
    if (useKeyring && (await putInKeyring(home, entry.name, value))) entry.store = "keyring";
    else await changeValues(home, (values) => values.set(entry.name, value));
    if (earlier && earlier.store !== entry.store) await erase(home, earlier);
    grants.secrets = [...grants.secrets.filter((one) => one !== earlier), entry];
  });
  return entry;
}

export async function removeSecret(home: string, name: string): Promise<void> {
  await changeGrants(home, async (grants) => {
    await erase(home, findSecret(home, name));
    grants.secrets = grants.secrets.filter((one) => one.name !== name);
  });
}

/** As it was saved: for a TOTP secret, the key. */
export async function storedValue(home: string, { name, origin, store }: SecretEntry): Promise<string> {
  const value =
    store === "file" ? fileValues(home).get(name) : await inKeyring(home, name, (item) => item.getPassword());
  if (value) return value;
  const remedy = { goal: "A person can set it again", command: "secret set", input: { name, origin } };
  throw tillerError("not-found", `The ${store} has no value for the secret ${name}.`, remedy);
}

/** What is typed: for a TOTP secret, the code of this moment. */
export async function textOf(home: string, entry: SecretEntry): Promise<string> {
  const value = await storedValue(home, entry);
  return entry.kind === "totp" ? currentCode(value) : value;
}

async function currentCode(key: string): Promise<string> {
  const { TOTP, URI } = await import("otpauth");
  try {
    const generator = key.startsWith("otpauth:") ? URI.parse(key) : new TOTP({ secret: key.replace(/[\s-]/g, "") });
    if (generator instanceof TOTP) return generator.generate();
  } catch {
    // The library's message quotes the key.
  }
  throw usageError("That is not a TOTP key.", { goal: "Give the base32 key, or the otpauth://totp/ address" });
}

async function putInKeyring(home: string, name: string, value: string): Promise<boolean> {
  const saving = inKeyring(home, name, (item) => item.setPassword(value));
  return saving.then(
    () => true,
    () => false,
  );
}

async function erase(home: string, { name, store }: SecretEntry): Promise<void> {
  if (store === "file") await changeValues(home, (values) => values.delete(name));
  else await inKeyring(home, name, (item) => item.deleteCredential());
}

async function changeValues(home: string, change: (values: Map<string, string>) => unknown): Promise<void> {
  const edit = (): string => {
    const values = fileValues(home);
    change(values);
    return JSON.stringify({ version: 1, values: [...values] });
  };
  await changeFile(valuesFile(home), edit, { isPrivate: true });
}

async function inKeyring<Result>(home: string, name: string, use: (item: AsyncEntry) => Promise<Result>) {
  try {
    const { AsyncEntry: Item } = await import("@napi-rs/keyring");
    // Linux's other store is the kernel's, which forgets everything at a restart.
    return await use(new Item("tiller", `${name}@${shortHash(home)}`, { linux: { store: "secret-service" } }));
  } catch (error) {
    const message = `The system's keyring cannot be used (${(error as Error).message.split("\n")[0]}).`;
    throw tillerError("unsupported", message, { goal: "Unlock it, and repeat the command" });
  }
}
