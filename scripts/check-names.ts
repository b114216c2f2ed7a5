// Scores accessible names against the `accname/name` folder of a web-platform-tests checkout.

import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Aria, probePages } from "../test/support/in-page.ts";

const REQUIRED = 370;

function nameCases({ beginNaming, nameOf, roleOf }: Aria) {
  beginNaming();
  return Array.from(document.querySelectorAll("[data-expectedlabel]"), (element) => ({
    title: element.getAttribute("data-testname"),
    expected: element.getAttribute("data-expectedlabel"),
    actual: nameOf(element, roleOf(element)),
  }));
}

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: node scripts/check-names.ts DIR");
  process.exit(2);
}

const files = globSync("**/*.html", { cwd: folder });
const pages = files.map((file) => ({ html: readFileSync(join(folder, file), "utf8"), probe: nameCases }));
const cases = (await probePages(pages)).flatMap((result, index) => {
  if (!Array.isArray(result)) throw new Error(`${files[index]} did not run: ${result}`);
  return result.map((found) => ({ ...found, file: files[index] }));
});

const misses = cases.filter(({ expected, actual }) => expected !== actual);
for (const { file, title, expected, actual } of misses) {
  console.log(`${file}: ${title}\n  expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`);
}
const passed = cases.length - misses.length;
console.log(`${passed} of ${cases.length} names match`);
process.exitCode = passed >= REQUIRED ? 0 : 1;
