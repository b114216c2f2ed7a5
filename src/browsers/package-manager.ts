import { execFile } from "node:child_process";

type Command = [program: string, ...args: string[]];

interface PackageManager {
  program: string;
  install: string[];
}

// `chromium` only recommends its sandbox helper and fonts, among much that is of no use here.
const DEBIAN_PACKAGES = ["chromium", "chromium-sandbox", "fonts-liberation"];
const APT_OPTIONS = ["-o", "DPkg::Lock::Timeout=120", "--no-install-recommends"];

const MANAGERS: PackageManager[] = [
  { program: "apt-get", install: ["install", "-y", ...APT_OPTIONS, ...DEBIAN_PACKAGES] },
  { program: "dnf", install: ["install", "-y", "chromium"] },
  { program: "zypper", install: ["--non-interactive", "install", "chromium"] },
  { program: "pacman", install: ["-S", "--needed", "--noconfirm", "chromium"] },
  { program: "apk", install: ["add", "--no-cache", "chromium"] },
];

/** Installs Chromium on Linux if that needs no password, and otherwise does nothing. */
export async function installChromiumPackage(progress: (message: string) => void, signal: AbortSignal): Promise<void> {
  if (process.platform !== "linux") return;
  const manager = await findManager(signal);
  if (!manager) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await succeeds(["sudo", "-n", "true"], signal))) return;

  const runAsRoot = (args: string[]): Promise<string> => {
    // The command goes through `env`, because sudo drops the caller's variables.
    const command: Command = ["env", "DEBIAN_FRONTEND=noninteractive", manager.program, ...args];
    return run(isRoot ? command : ["sudo", "-n", ...command], signal);
  };

  progress(`Installing Chromium with ${manager.program}.`);
  if (manager.program === "apt-get") {
    // One unreachable source fails the update, though the others may well have the package.
    await runAsRoot(["update"]).catch(() => signal.throwIfAborted());
    if (!(await aptOffersChromium(signal))) throw new Error("this system has no package for it, or only a snap");
  }
  await runAsRoot(manager.install);
}

/** On Ubuntu the name leads to a transitional package that installs the snap. */
async function aptOffersChromium(signal: AbortSignal): Promise<boolean> {
  const record = await run(["apt-cache", "show", "--no-all-versions", "chromium"], signal).catch(() => "");
  return /^Package: chromium$/m.test(record) && !/^(Pre-)?Depends:.*\bsnapd\b/m.test(record);
}

async function findManager(signal: AbortSignal): Promise<PackageManager | undefined> {
  for (const manager of MANAGERS) if (await succeeds([manager.program, "--version"], signal)) return manager;
  return undefined;
}

function succeeds(command: Command, signal: AbortSignal): Promise<boolean> {
  return run(command, signal).then(
    () => true,
    () => false,
  );
}

function run([program, ...args]: Command, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { signal, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim().split("\n").at(-1) || error.message));
      else resolve(stdout);
    });
    child.stdin?.end();
  });
}
