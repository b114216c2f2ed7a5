// How Tiller's time and memory grow with ten times the job, and what its daemon does while idle.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../scripts/lib/processes.ts";
import { gridPage, PAGES, startPages } from "../commands/pages.ts";
import { toolNamed } from "../tools/index.ts";
import { cpuMillisecondsOf, megabytesOf } from "./memory.ts";
import { assertShows } from "./pages.ts";
import { table, whole } from "./report.ts";
import { startTool, stopTools } from "./running.ts";
import { median } from "./statistics.ts";
import { daemonPid } from "./tiller.ts";
import { asText } from "./trials.ts";

export const SCALE_ROW = "scale";

const TIMES = 3;
/** Work that has taken this long is not done again. */
const ALLOWANCE_MS = 1500;
/** Timers that the last command left, and V8's collection of an idle heap, are over by then. */
const BEFORE_IDLE_MS = 10_000;
const IDLE_MS = 5000;

const COUNTER = `<title>Counter</title><button onclick="this.textContent = 'Clicked ' + ++this.value + ' times'">Count</button>`;

const GRID_ROWS: Job["sizes"] = [1000, 10_000];

type Send = (...words: string[]) => Promise<string>;
/** Times the work, and checks that its answer shows what is expected. */
type Time = (label: string, work: () => Promise<string>, expected: string, times?: number) => Promise<void>;
/** A figure is undefined where the work failed. */
type Figures = Map<string, number | undefined>;

interface Job {
  unit: string;
  sizes: [small: number, large: number];
  run(given: { send: Send; time: Time; url: string; size: number }): Promise<void>;
}

const JOBS: Job[] = [
  {
    unit: "rows",
    sizes: GRID_ROWS,
    async run({ send, time, url, size }) {
      const { lastText } = PAGES.grid;
      await time("open", () => send("open", `${url}grid/${size}`), "Stock", 1);
      // Just after a load a snapshot reuses the first look, and only the small page would be that quick.
      await delay(500);
      await time("snapshot", () => send("snapshot"), "Item 1");
      await time("snapshot --all", () => send("snapshot", "--all"), lastText);
      await time("find", () => send("find", `Edit ${size}`), `button "Edit ${size}"`);
      await time("click", () => send("click", "#grid tr:nth-child(2) input"), "Pick 1");
      await time("read --all", () => send("read", "--all"), lastText);
      await time("table --all", () => send("table", "--all"), `Item ${size}`);
    },
  },
  {
    unit: "tabs",
    sizes: [2, 20],
    async run({ send, time, url, size }) {
      const openAll = async () => {
        for (let tab = 2; tab <= size; tab++) await send("tab", "new", url, "--quiet");
        return send("tab", "new", url);
      };
      await time("open them all", openAll, `t${size + 1}`, 1);
      await time("tabs", () => send("tabs"), `t${size + 1}`);
      await time("click in one", () => send("click", "button"), "Clicked");
    },
  },
  {
    unit: "console messages",
    sizes: [1000, 10_000],
    async run({ send, time, size }) {
      const log = `for (let n = 1; n <= ${size}; n++) console.log("message " + n)`;
      await time("log and list them", () => send("eval", log).then(() => send("console")), `message ${size}`, 1);
      await time("console", () => send("console"), `message ${size}`);
      await time("click afterwards", () => send("click", "button"), "Clicked");
    },
  },
  {
    unit: "requests",
    sizes: [100, 1000],
    async run({ send, time, size }) {
      const fetchAll = `for (let n = 1; n <= ${size}; n++) await (await fetch("/data.txt?" + n)).text()`;
      const makeAndList = () => send("eval", fetchAll).then(() => send("network"));
      await time("make and list them", makeAndList, `data.txt?${size}`, 1);
      await time("network", () => send("network"), `data.txt?${size}`);
      await time("click afterwards", () => send("click", "button"), "Clicked");
    },
  },
  {
    unit: "steps",
    sizes: [10, 100],
    async run({ send, time, size }) {
      const steps = Array<string>(size).fill("click button");
      await time("batch", () => send("batch", ...steps), `Clicked ${size} times`, 1);
    },
  },
];

/** Runs work in a new daemon that has shown one small page. */
async function withDaemon<Result>(url: string, work: (send: Send, daemon: string) => Promise<Result>): Promise<Result> {
  const instance = await startTool((scratch) => toolNamed("tiller").start(scratch, "commands"));
  const send: Send = (...words) => instance.driver.send([...words, "--timeout", "60000"]).then(asText);
  try {
    await send("open", url);
    return await work(send, daemonPid(instance.scratch));
  } finally {
    await instance.stop();
  }
}

function measureJob(job: Job, size: number, url: string): Promise<Figures> {
  console.error(`${SCALE_ROW}: ${whole(size)} ${job.unit}`);
  return withDaemon(url, async (send, daemon) => {
    const figures: Figures = new Map();
    const atStart = megabytesOf(daemon);
    const time: Time = async (label, work, expected, times = TIMES) => {
      const samples: number[] = [];
      try {
        while (samples.length < times && samples.reduce((sum, ms) => sum + ms, 0) < ALLOWANCE_MS) {
          const started = performance.now();
          const answer = await work();
          samples.push(performance.now() - started);
          assertShows(answer, expected);
        }
        figures.set(`${label}, ms`, median(samples));
      } catch (error) {
        console.error(`    ${label} failed: ${JSON.stringify(messageOf(error).slice(0, 400))}`);
        figures.set(`${label}, ms`, undefined);
      }
    };
    await job.run({ send, time, url, size });
    const atEnd = megabytesOf(daemon);
    return figures.set("daemon, MB", atEnd).set("of that, added by the job, MB", Math.max(0, atEnd - atStart));
  });
}

function measureIdle(url: string): Promise<number> {
  console.error(`${SCALE_ROW}: idle`);
  return withDaemon(url, async (send, daemon) => {
    await send("click", "button");
    await delay(BEFORE_IDLE_MS);
    const before = cpuMillisecondsOf(daemon);
    assert.ok(before > 0, "This kernel does not count CPU time in /proc/PID/schedstat.");
    await delay(IDLE_MS);
    return cpuMillisecondsOf(daemon) - before;
  });
}

const cell = (figure: number | undefined): string => (figure === undefined ? "**failed**" : whole(figure));

export async function scaleReport(): Promise<string> {
  if (process.platform !== "linux") return "Scale is measured only on Linux, where /proc gives memory and CPU time.";
  const grids = GRID_ROWS.map((rows) => [`/grid/${rows}`, gridPage(rows)]);
  const { url, stop } = await startPages({ "/": COUNTER, "/data.txt": "data", ...Object.fromEntries(grids) });
  try {
    const lines: string[][] = [];
    for (const job of JOBS) {
      const small = await measureJob(job, job.sizes[0], url);
      const large = await measureJob(job, job.sizes[1], url);
      for (const [label, figure] of small) {
        const grown = large.get(label);
        // Less than one of either unit is noise.
        const growth = figure && figure >= 1 && grown ? `${(grown / figure).toFixed(1)}×` : "";
        const name = `${job.sizes.map(whole).join(" and ")} ${job.unit}`;
        lines.push([name, label, cell(figure), cell(grown), growth]);
      }
    }
    const idle = await measureIdle(url);
    return [
      table(["Job", "Measure", "1×", "10×", "Growth"], lines),
      `An idle daemon with one page open used ${idle.toFixed(1)} ms of CPU time in ${IDLE_MS / 1000} s.`,
    ].join("\n\n");
  } finally {
    await stopTools();
    await stop();
  }
}
