// A throw-away TILLER_HOME and workspace, and ways to run Tiller in them.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "../../dist/library.js";
import { findBrowser, findKind } from "../../src/browsers/find.ts";
import { shellWord } from "../../src/contract/catalogue/spelling.ts";
import { LOOPBACK_ONLY } from "./loopback.ts";

export const BIN = join(import.meta.dirname, "../../dist/tiller.cjs");
export { LOOPBACK_ONLY };

/** Firefox has no such flag, but answers for localhost itself when it may look up no name. */
const FIREFOX_LOOPBACK_ONLY = `for word; do
  [ "$last" = --profile ] && echo 'user_pref("network.dns.disabled", true);' >> "$word/user.js"; last=$word
done`;

export const FIREFOX = findKind("firefox");
/** TILLER_TEST_BROWSER=firefox runs any test file on Firefox. */
export const onFirefox = (): boolean => process.env.TILLER_TEST_BROWSER === "firefox";

type Options = { config?: object; homeName?: string; firefox?: boolean };

export type Sandbox = ReturnType<typeof createSandbox>;

export function createSandbox({ config, homeName = "home", firefox = onFirefox() }: Options = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tiller-test-")));
  const [home, workspace, temp] = [homeName, "workspace", "temp"].map((name) => join(root, name));
  for (const folder of [home, workspace, temp]) mkdirSync(folder, { recursive: true });
  if (config) writeFileSync(join(home, "config.json"), JSON.stringify(config));

  // The launcher keeps the browser on loopback, and notes its process id.
  const [launcher, pidLog] = [join(root, firefox ? "firefox" : "browser"), join(root, "browser-pids")];
  const start = firefox
    ? `${FIREFOX_LOOPBACK_ONLY}\nexec ${shellWord(FIREFOX)}`
    : `exec ${[process.env.CHROME_PATH ?? findBrowser(), LOOPBACK_ONLY].map(shellWord).join(" ")}`;
  writeFileSync(pidLog, "");
  writeFileSync(launcher, `#!/bin/sh\necho $$ >> ${shellWord(pidLog)}\n${start} "$@"\n`, { mode: 0o755 });
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    TMPDIR: temp,
    LANG: "C.UTF-8",
    TILLER_HOME: home,
    CHROME_PATH: launcher,
    ...(firefox && { TILLER_BROWSER: "firefox" }),
  };

  function cli(args: string[], options: { input?: string | Buffer; env?: object; cwd?: string } = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const settings = { cwd: options.cwd ?? workspace, env: { ...env, ...options.env }, maxBuffer: 2 ** 28 };
      const child = execFile(process.execPath, [BIN, ...args], settings, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout: stdout.trimEnd(), stderr: stderr.trimEnd() }),
      );
      child.stdin.on("error", () => {}).end(options.input);
    });
  }

  return {
    root,
    home,
    workspace,
    temp,
    env,
    cli,
    /** The output of a command that must succeed. */
    async tiller(...args: string[]) {
      const { code, stdout, stderr } = await cli(args);
      if (code !== 0) throw new Error(`tiller ${args.join(" ")} exited with ${code}:\n${stdout}\n${stderr}`);
      return stdout;
    },
    connect: (options: object = {}) => connect({ cwd: workspace, env, node: process.execPath, ...options }),
    browserPids: () => readFileSync(pidLog, "utf8").split("\n").filter(Boolean).map(Number),
    daemonPid: (name: string) => Number(readFileSync(join(home, "run", `${name}.pid`), "utf8")),
    async dispose() {
      await cli(["daemon", "stop"]);
      rmSync(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/** One for a single test. */
export function sandboxFor(t, options?: Parameters<typeof createSandbox>[0]): Sandbox {
  const sandbox = createSandbox(options);
  t.after(() => sandbox.dispose());
  return sandbox;
}
