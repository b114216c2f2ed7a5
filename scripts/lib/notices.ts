import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { manifestOf } from "./project.ts";

/** The licences of the packages that those bundled files come from. */
export function thirdPartyNotices(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
    const heading = `${name} ${version}${license ? ` (${license})` : ""}\nSource: https://www.npmjs.com/package/${name}`;
    return [heading, ...texts].join("\n\n");
  });
  return `${["Tiller bundles these packages.", ...new Set(notices.sort())].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
