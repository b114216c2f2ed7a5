// Runs Lighthouse's own command line, which starts a browser with a temporary profile.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { tillerError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { FEATURES_THAT_CALL_HOME, NO_BACKGROUND_NETWORKING } from "../../browsers/chromium-flags.ts";
import { findBrowser } from "../../browsers/find.ts";
import { kindOf } from "../../browsers/kinds.ts";
import type { Settings } from "../../settings/settings.ts";
import { findLighthouse } from "./lighthouse-install.ts";
import { inTemporaryFolder } from "./temporary-page.ts";

const PASSING_SCORE = 0.9;
const SHOWN_FIXES = 8;

export interface LighthouseResult {
  runtimeError?: { message: string };
  categories: Record<
    string,
    { title: string; score: number | null; auditRefs: { id: string; weight: number; group?: string }[] }
  >;
  audits: Record<
    string,
    { title: string; score: number | null; displayValue?: string; metricSavings?: Record<string, number> }
  >;
}

export interface LighthouseOptions {
  url: string;
  desktop?: boolean;
  categories?: string[];
}

export function runLighthouse(
  { home, settings }: { home: string; settings: Settings },
  { url, desktop, categories }: LighthouseOptions,
  signal: AbortSignal,
): Promise<{ result: LighthouseResult; html: string }> {
  const script = findLighthouse(home);
  if (!script)
    throw tillerError("unsupported", "Lighthouse is not installed.", {
      goal: "Fetch it (about 100 MB)",
      command: "install lighthouse",
    });
  const { executablePath, chromeArgs } = settings;
  const browser = executablePath && kindOf(executablePath) !== "firefox" ? executablePath : findBrowser();
  if (!browser)
    throw tillerError("no-browser", "No Chrome, Chromium or Edge was found.", {
      goal: "Install one",
      command: "install",
    });

  const flags = [
    "--headless",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...NO_BACKGROUND_NETWORKING,
    // This replaces Lighthouse's own list, so it repeats the features of that which affect a measurement.
    `--disable-features=${[...FEATURES_THAT_CALL_HOME, "CalculateNativeWinOcclusion", "RenderDocument"].join()}`,
    ...chromeArgs,
  ];
  const quoted = (flag: string): string => flag.replace(/=(.*)/s, flag.includes('"') ? "='$1'" : '="$1"');
  return inTemporaryFolder(async (folder) => {
    const args = [
      ...[script, url, "--quiet", "--no-enable-error-reporting", "--output=json", "--output=html"],
      `--output-path=${join(folder, "page")}`,
      `--chrome-flags=${flags.map(quoted).join(" ")}`,
      ...(desktop ? ["--preset=desktop"] : []),
      ...(categories?.length ? [`--only-categories=${categories.join()}`] : []),
    ];
    const complaint = await new Promise<string | undefined>((resolve) => {
      // It reaches its browser through a port on this machine, which must not go through the environment's proxy.
      const { no_proxy, NO_PROXY } = process.env;
      const direct = [no_proxy ?? NO_PROXY, "127.0.0.1", "localhost"].filter(Boolean).join();
      const options = { cwd: folder, env: { ...process.env, CHROME_PATH: browser, no_proxy: direct } };
      const child = execFile(process.execPath, args, options, (error, _, stderr) =>
        resolve(error ? stderr.trim() || error.message : undefined),
      );
      // It closes its browser on this signal only.
      signal.addEventListener("abort", () => child.kill("SIGINT"));
    });
    signal.throwIfAborted();
    const reportOf = (extension: string): string => join(folder, `page.report.${extension}`);
    const result = existsSync(reportOf("json"))
      ? (JSON.parse(await readFile(reportOf("json"), "utf8")) as LighthouseResult)
      : undefined;
    if (result && !result.runtimeError) return { result, html: await readFile(reportOf("html"), "utf8") };
    const reason = clip(result?.runtimeError?.message ?? complaint?.split("\n")[0] ?? "it wrote no report", 300);
    throw tillerError("navigation", `Lighthouse failed: ${reason}`, {
      goal: "Check that the page loads without signing in",
    });
  });
}

export interface LighthouseSummary {
  scores: Record<string, number | null>;
  metrics: Record<string, string>;
  fixes: { id: string; title: string; detail?: string }[];
  moreFixes: number;
}

export function summarizeLighthouse({ categories, audits }: LighthouseResult): LighthouseSummary {
  const refs = Object.values(categories).flatMap(({ auditRefs }) => auditRefs);
  const failing = new Map(
    refs.flatMap(({ id, weight, group }) => {
      const audit = audits[id];
      if (!audit || (audit.score ?? 1) >= PASSING_SCORE || group === "metrics" || group === "hidden") return [];
      // A performance audit has no weight, only savings: 100 ms, or 0.01 of layout shift, counts as one.
      const { CLS = 0, ...times } = audit.metricSavings ?? {};
      const worth = weight + CLS * 100 + Math.max(0, ...Object.values(times)) / 100;
      return [[id, { id, title: audit.title, detail: audit.displayValue, worth }] as const];
    }),
  );
  const fixes = [...failing.values()].sort((a, b) => b.worth - a.worth).slice(0, SHOWN_FIXES);
  return {
    scores: Object.fromEntries(
      Object.entries(categories).map(([id, { score }]) => [id, score === null ? null : Math.round(score * 100)]),
    ),
    metrics: Object.fromEntries(
      refs
        .filter(({ group }) => group === "metrics")
        .map(({ id }) => [audits[id]?.title, audits[id]?.displayValue ?? "unknown"]),
    ),
    fixes: fixes.map(({ id, title, detail }) => ({ id, title, detail })),
    moreFixes: failing.size - fixes.length,
  };
}
