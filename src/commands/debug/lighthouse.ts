import * as z from "zod";
import { writeOutput } from "../../artifacts/artifacts.ts";
import { runLighthouse, summarizeLighthouse } from "../../debug/quality/lighthouse.ts";
import { maskedJson } from "../../debug/quality/mask-json.ts";
import { maskingNote } from "../../policy/masking/masker.ts";
import { toUrl } from "../address.ts";
import { sessionCommand } from "../define.ts";
import { flag } from "../inputs.ts";
import { OutputPath, planOutput, urlForOwnBrowser } from "./shared.ts";

export const lighthouse = sessionCommand({
  name: "lighthouse",
  summary: "Run Lighthouse in a temporary profile, and show its scores, its top fixes and the report's path.",
  input: z.strictObject({
    url: z.string().min(1).optional().describe("By default the current tab's."),
    desktop: flag("Measure as a desktop, not as a phone."),
    category: z
      .array(z.enum(["performance", "accessibility", "best-practices", "seo"]))
      .optional()
      .describe("Only these."),
    path: OutputPath,
  }),
  positionals: ["url"],
  examples: ["lighthouse", "lighthouse localhost:3000 --desktop --category performance"],
  limit: 180_000,
  needs: ({ url }, { cwd }) => ({ tier: "act", url: url && toUrl(url, cwd) }),
  async run({ url: given, desktop, category, path: wanted }, context) {
    const url = urlForOwnBrowser(given ?? context.tabs.requireCurrent().url, context);
    const claim = await planOutput(context, wanted, "lighthouse", "html");
    context.progress("running Lighthouse");
    const { result, html } = await runLighthouse(
      context,
      { url, desktop, categories: category },
      context.operation.signal,
    );
    const path = await claim();
    const masker = await context.fileMasker();
    // Only its data: the report's own script must stay as it is.
    await writeOutput(
      path,
      html.replace(/(?<=window\.__LIGHTHOUSE_JSON__ = ).*(?=;<\/script>)/, (json) =>
        maskedJson(JSON.parse(json), masker).replaceAll("<", "\\u003c"),
      ),
    );
    return { path, masked: masker.places || undefined, ...summarizeLighthouse(result) };
  },
  render: ({ path, scores, metrics, fixes, moreFixes, masked }) =>
    [
      Object.entries(scores)
        .map(([name, score]) => `${name} ${score ?? "unknown"}`)
        .join(", "),
      Object.entries(metrics)
        .map((metric) => metric.join(" "))
        .join(", "),
      ...fixes.map(({ title, detail }) => ` fix: ${title}${detail ? ` (${detail})` : ""}`),
      `${moreFixes > 0 ? `${moreFixes} more in the ` : ""}report: ${path}`,
      ...maskingNote(masked),
    ]
      .filter(Boolean)
      .join("\n"),
});
