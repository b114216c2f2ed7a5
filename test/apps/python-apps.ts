import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type CondaProgram, condaExecutable, provideCondaProgram } from "../../scripts/lib/conda.ts";
import { freePort, startServerProcess } from "./server-process.ts";

const DJANGO = { package: "django", version: "6.0", program: "django-admin" };
const JUPYTERLAB = { package: "jupyterlab", version: "4.6", program: "jupyter-lab" };

/** An empty folder and a free port. `serve` runs a server there until the test ends. */
async function prepare(t, application: CondaProgram, env: object) {
  provideCondaProgram(application);
  const folder = await mkdtemp(join(tmpdir(), "tiller-python-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const options = {
    cwd: folder,
    env: { PATH: `${dirname(condaExecutable(application))}:${process.env.PATH}`, HOME: folder, ...env },
  };
  let stop = async () => {};
  t.after(() => stop().then(() => rm(folder, { recursive: true, force: true, maxRetries: 5 })));
  return {
    port,
    run: (program: string, ...args: string[]) => promisify(execFile)(program, args, options),
    async serve(command: [string, ...string[]], readyPath: string): Promise<string> {
      stop = await startServerProcess(command, options, url + readyPath);
      return url;
    },
  };
}

/** Django's administration site, with the one user "admin". */
export async function startDjango(t, password: string): Promise<string> {
  const { port, run, serve } = await prepare(t, DJANGO, { DJANGO_SUPERUSER_PASSWORD: password });
  await run("django-admin", "startproject", "shop", ".");
  await run("python", "manage.py", "migrate");
  await run("python", "manage.py", "createsuperuser", "--noinput", "--username=admin", "--email=admin@example.com");
  return serve(["python", "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`], "/admin/login/");
}

/** JupyterLab, with its news, its check for updates and its list of extensions off, as they use the internet. */
export async function startJupyterLab(t, token: string): Promise<string> {
  const { port, serve } = await prepare(t, JUPYTERLAB, { JUPYTER_TOKEN: token });
  const offline = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  return serve(["jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", `--port=${port}`, ...offline], "/api");
}
