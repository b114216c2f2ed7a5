// Moves files between this machine and that of an attached browser.
import { copyFile, open, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { hasCode, tillerError } from "../base/errors.ts";
import { makePrivateFolder } from "../base/paths.ts";
import { builtFile } from "../contract/catalogue/build.ts";
import { type CourierApi, courierModule } from "../contract/page/modules/courier.ts";
import type { BrowserDriver, Remote } from "../drivers/driver.ts";
import type { FileCarrier } from "../drivers/file-carrier.ts";

const CHUNK_BYTES = 4 * 2 ** 20;

/** `maybe here` is for an address on loopback, which may lead into a container or through a tunnel. */
type Place = "here" | "maybe here" | "elsewhere";

export class Courier implements FileCarrier {
  browser: BrowserDriver | undefined;
  readonly #place: Place;
  readonly #upload: ((path: string) => Promise<string>) | undefined;
  /** Paths on the browser's machine that we are giving to an input, and that need no carrying. */
  readonly #theirs = new Set<string>();
  #sharesFiles: Promise<boolean> | undefined;

  constructor(place: Place, upload?: (path: string) => Promise<string>) {
    this.#place = place;
    this.#upload = upload;
  }

  async send(path: string): Promise<string> {
    if (this.#theirs.has(path) || (await this.#isHere())) return path;
    if (this.#upload) return this.#upload(path);
    throw tillerError("unsupported", "This browser cannot read files of this machine.", {
      goal: "Attach through a WebDriver server, which carries them across",
    });
  }

  async bring(browsersPath: string, ourPath: string): Promise<void> {
    makePrivateFolder(dirname(ourPath));
    if (await this.#isHere()) return copyFile(browsersPath, ourPath);
    await using file = await open(ourPath, "wx", 0o600);
    try {
      await this.#withFile(browsersPath, async (courier) => {
        const size = await courier.size();
        // It is read at least once: a file that is not there has the size 0, and fails only when it is read.
        for (let start = 0; start === 0 || start < size; start += CHUNK_BYTES)
          await file.appendFile(Buffer.from(await courier.read(start, start + CHUNK_BYTES), "base64"));
      });
    } catch (error) {
      await rm(ourPath, { force: true });
      throw error;
    }
  }

  /** Tries to open a file of Tiller's own there. A browser that opens no page is an application on this machine. */
  async #isHere(): Promise<boolean> {
    if (this.#place !== "maybe here") return this.#place === "here";
    const sample = builtFile("build.json");
    this.#sharesFiles ??= this.#withFile(
      sample,
      async (courier) => (await courier.size()) === (await stat(sample)).size,
    ).catch((error) => hasCode(error, "unsupported"));
    return this.#sharesFiles;
  }

  async #withFile<Result>(path: string, use: (courier: Remote<CourierApi>) => Promise<Result>): Promise<Result> {
    const page = await (this.browser as BrowserDriver).newPage();
    this.#theirs.add(path);
    try {
      const document = await page.mainDocument();
      const courier = document.module(courierModule);
      await document.setFiles(await courier.addInput(), [path]);
      return await use(courier);
    } finally {
      this.#theirs.delete(path);
      await page.close();
    }
  }
}
