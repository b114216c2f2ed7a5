import { spawnSync } from "node:child_process";
import { styleText } from "node:util";
import { cliPath, root } from "./project.ts";

const STEPS: [explanation: string, args: string[]][] = [
  ["Open a page. The answer is its snapshot, with a ref for each control.", ["open", "examples/harbour.html"]],
  ["An action answers with what it changed, so there is no second look.", ["click", 'button "Book berth"']],
  [
    "A batch does several steps in one call. A target is a ref, a role and name, a label, text or CSS.",
    [
      "batch",
      "fill 'label=Boat name' Kittiwake",
      "select label=Mooring 'Visitor pontoon'",
      "check 'label=Shore power'",
    ],
  ],
  ["--until waits for a result that comes later.", ["click", 'button "Book berth"', "--until", "is booked"]],
  ["A screenshot goes to a file.", ["screenshot"]],
];

/** Books a berth on the bundled page, showing each command and its answer. Gives the exit code. */
export function runDemo(): number {
  try {
    for (const [explanation, args] of STEPS) {
      console.log(
        `\n${styleText("dim", `# ${explanation}`)}\n${styleText("bold", `$ tiller ${args.map(shellWord).join(" ")}`)}`,
      );
      const status = tiller(args, "inherit");
      if (status !== 0) return status ?? 1;
    }
  } finally {
    tiller(["close"], "ignore");
  }
  console.log("\nNow try a page of your own:\n  npm start -- open localhost:3000\n  npm start -- --help");
  return 0;
}

function tiller(args: string[], stdio: "inherit" | "ignore"): number | null {
  const session = ["--session", `demo-${process.pid}`, "--mode", "fresh"];
  return spawnSync(process.execPath, [cliPath, ...session, ...args], { cwd: root, stdio }).status;
}

function shellWord(word: string): string {
  if (/^[\w@./:=-]+$/.test(word)) return word;
  return word.includes("'") ? `"${word.replace(/["$`\\]/g, "\\$&")}"` : `'${word}'`;
}
