import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { readGrants, type SecretEntry } from "../../policy/grants.ts";
import { removeSecret, saveSecret } from "../../policy/vault.ts";
import { loadSettings } from "../../settings/settings.ts";
import { localCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { audited, toOrigin } from "./shared.ts";

const Name = z.string().regex(/^\w[\w.@-]{0,63}$/, "Use up to 64 letters, digits, dots, dashes and underscores");

const describe = ({ name, origin, kind, store }: SecretEntry): string =>
  `${name}${kind === "totp" ? " (TOTP)" : ""} for ${origin}, in ${store === "file" ? "a private file" : "the keyring"}`;

export const secrets = [
  localCommand({
    name: "secret set",
    summary: "Keep a password or a TOTP key from standard input, for fill to type into one origin without showing it.",
    input: z.strictObject({
      name: Name,
      origin: z.string().min(1).describe("The only origin whose frames may get it."),
      totp: flag("It is a base32 TOTP key; an otpauth:// address is known for one anyway."),
      value: z.string().max(10_000).optional().describe("On the command line, give it on standard input."),
    }),
    positionals: ["name"],
    stdin: "value",
    examples: ["secret set github --origin https://github.com", "secret set github-2fa --origin github.com --totp"],
    run: ({ name, origin, totp, value: given = "" }, context) =>
      audited(context, "secret set", { name, origin }, () => {
        const { home, env, caller } = context;
        const value = given.replace(/\r?\n$/, "");
        if (value === "") {
          const goal = `Pipe it in, as in: read -rs v && printf %s "$v" | tiller secret set ${name} --origin URL`;
          throw usageError("secret set needs the value on standard input.", { goal });
        }
        const kind = totp || value.startsWith("otpauth:") ? "totp" : "text";
        const useKeyring = loadSettings(home, env).secretStore === "keyring";
        return saveSecret(home, { name, kind, origin: toOrigin(origin, caller.cwd) }, value, useKeyring);
      }),
    render: (entry) => `saved ${describe(entry)}`,
  }),
  localCommand({
    name: "secret list",
    summary: "List the names and origins of the secrets, never their values.",
    input: z.strictObject({}),
    examples: ["secret list"],
    readOnly: true,
    run: async (_, { home }) => readGrants(home).secrets,
    render: (entries) => entries.map(describe).join("\n") || "no secrets",
  }),
  localCommand({
    name: "secret remove",
    summary: "Delete a secret.",
    input: z.strictObject({ name: Name }),
    positionals: ["name"],
    examples: ["secret remove github"],
    async run({ name }, context) {
      await audited(context, "secret remove", { name }, () => removeSecret(context.home, name));
      return { name };
    },
    render: ({ name }) => `removed ${name}`,
  }),
];
