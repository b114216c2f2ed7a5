import { hasCode } from "../../base/errors.ts";
import { type Environment, tillerHome } from "../../base/paths.ts";
import { settingSources } from "../../settings/sources.ts";

/** Gives the settings that decide which tools there are. A bad file must not cost them all: the first call reports it. */
export async function toolSettings(env: Environment): Promise<{ canSearch: boolean; visionModel?: string }> {
  const home = tillerHome(env);
  const withoutFile = { canSearch: Boolean(env.SEARXNG_URL) };
  // This spares most starts the loading of zod.
  if (settingSources(home, env, process.cwd()).files.length === 0) return withoutFile;
  try {
    const { loadSettings } = await import("../../settings/settings.ts");
    const { searxngUrl, visionModel } = loadSettings(home, env, process.cwd());
    return { canSearch: searxngUrl !== undefined, visionModel };
  } catch (error) {
    if (hasCode(error, "bad-config")) return withoutFile;
    throw error;
  }
}
