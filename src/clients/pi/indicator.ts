// The count of open sessions above Pi's editor, and a recording in its footer.
import { tillerHome } from "../../base/paths.ts";
import { listedDaemons } from "../../base/processes.ts";
import { count } from "../../base/text.ts";
import type { Client } from "../client.ts";
import type { DataOf } from "../library/index.ts";
import type { Context } from "./host.ts";

/** Other programs open and close sessions too. */
const REFRESH_MS = 1000;
const KEY = "tiller";

/** Gives the function that stops it. While no daemon runs, it only reads a folder. */
export function startIndicator({ ui }: Context, loadClient: () => Promise<Client>): () => void {
  let isStopped = false;
  let shown = ["", ""];
  const refresh = async (): Promise<void> => {
    const isRunning = listedDaemons(tillerHome()).length > 0;
    const [sessions = "", recording = ""] = isRunning ? await describe(await loadClient()).catch(() => []) : [];
    if (isStopped) return;
    if (sessions !== shown[0]) ui.setWidget(KEY, sessions ? [ui.theme.fg("muted", sessions)] : undefined);
    if (recording !== shown[1]) ui.setStatus(KEY, recording ? ui.theme.fg("error", recording) : undefined);
    shown = [sessions, recording];
  };
  const timer = setTimeout(async () => {
    await refresh().catch(() => {});
    if (!isStopped) timer.refresh();
  }, REFRESH_MS).unref();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

/** Both commands are local, so they take none of the agent's news and keep no session from going idle. */
async function describe(client: Client): Promise<string[]> {
  const [listed, status] = await Promise.all([client.call("sessions", {}), client.call("workflow status", {})]);
  const sessions = (listed.data ?? []) as DataOf<"sessions">;
  const workflow = status.data as DataOf<"workflow status"> | undefined;
  const recorded = [
    workflow?.recording && `${workflow.name} (${count(workflow.steps, "step")})`,
    sessions.some(({ name, video }) => video && name === client.session) && "video",
  ].filter(Boolean);
  return [
    sessions.length > 0 ? `${count(sessions.length, "browser session")} · /browser` : "",
    recorded.length > 0 ? `● recording ${recorded.join(" and ")}` : "",
  ];
}
