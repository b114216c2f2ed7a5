// What a page needs that was running before we attached.
import type { Protocol } from "devtools-protocol";
import type { CdpSession } from "./connection.ts";

/** The browser does not report again the frames that are there already. */
export async function announceFrames(session: CdpSession): Promise<void> {
  const announce = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
    for (const child of childFrames) {
      session.emit("Page.frameAttached", { frameId: child.frame.id, parentFrameId: frame.id });
      announce(child);
    }
  };
  announce((await session.send("Page.getFrameTree")).frameTree);
}
