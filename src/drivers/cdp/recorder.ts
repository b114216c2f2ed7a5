import { pageScript } from "../page-script.ts";
import type { Listener, ListeningModule, Recorder } from "../recorder.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import { WORLD } from "./document.ts";
import type { PageParts } from "./parts.ts";

const CHANNEL = "tillerHeard";

function script({ name }: ListeningModule, method: "listen" | "stopListening"): string {
  const [module, ...call] = [name, method, CHANNEL].map((word) => JSON.stringify(word));
  return `{ const call = ${pageScript()}
    call("installModule", ${module}, ${pageScript(name).trim().replace(/;$/, "")});
    call("callModule", ${module}, ${call.join()}); }`;
}

/** Runs in the world that documents are driven in, so that the module's two copies can meet. */
async function runEverywhere(session: CdpSession, source: string): Promise<() => Promise<unknown>> {
  const options = { source, worldName: WORLD, runImmediately: true };
  const { identifier } = await session.send("Page.addScriptToEvaluateOnNewDocument", options);
  return () => session.send("Page.removeScriptToEvaluateOnNewDocument", { identifier });
}

function listenIn(session: CdpSession, module: ListeningModule, listener: Listener) {
  const unsubscribe = session.on("Runtime.bindingCalled", ({ name, payload }) => {
    if (name === CHANNEL) listener.message(payload);
  });
  session.send("Runtime.addBinding", { name: CHANNEL, executionContextName: WORLD }).catch(ignoreCdpError);
  const started = runEverywhere(session, script(module, "listen")).catch(ignoreCdpError);
  const stop = (): void => {
    unsubscribe();
    started.then((remove) => remove?.()).catch(ignoreCdpError);
    runEverywhere(session, script(module, "stopListening"))
      .then((remove) => remove())
      .catch(ignoreCdpError);
  };
  return { started, stop };
}

function watchBrowser({ session, targetId }: PageParts, listener: Listener): (() => void)[] {
  let requested: string | undefined;
  return [
    session.on("Page.frameRequestedNavigation", ({ frameId, url, disposition }) => {
      if (frameId === targetId && disposition === "currentTab") requested = url;
    }),
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (frameId === targetId && url !== requested) listener.navigating(url, navigationType.startsWith("reload"));
    }),
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id === targetId) requested = undefined;
    }),
    session.on("Page.javascriptDialogClosed", ({ result, userInput }) => listener.dialogAnswered(result, userInput)),
  ];
}

export function cdpRecorder(parts: PageParts): Recorder {
  const sessions = parts.frameSessions;
  let onSession: ((session: CdpSession) => void) | undefined;
  parts.eachFrameSession((session) => onSession?.(session));
  return {
    async listen(module, listener) {
      const stops = watchBrowser(parts, listener);
      const start = (session: CdpSession): Promise<unknown> => {
        const { started, stop } = listenIn(session, module, listener);
        stops.push(stop);
        return started;
      };
      onSession = start;
      await Promise.all([...sessions].map(start));
      return () => {
        if (onSession === start) onSession = undefined;
        for (const stop of stops) stop();
      };
    },
    showFileChoosers(shown) {
      for (const session of sessions)
        session.send("Page.setInterceptFileChooserDialog", { enabled: !shown }).catch(ignoreCdpError);
    },
  };
}
