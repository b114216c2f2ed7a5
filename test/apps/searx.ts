import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { DEBIAN_PYTHON, hasSearx } from "../../scripts/lib/searx.ts";
import { skipUnless } from "./availability.ts";
import { freePort, startServerProcess } from "./server-process.ts";

export const skipWithoutSearx = skipUnless(hasSearx(), "searx is not installed; `npm test` gets it with apt");

/** A searx with offline engines only: one over `documents` for the general category, and a broken one for news. */
export async function startSearx(documents: { title: string; url: string; content: string }[]) {
  const folder = await mkdtemp(join(tmpdir(), "tiller-searx-"));
  const [database, settingsFile] = [join(folder, "documents.db"), join(folder, "settings.yml")];
  const db = new DatabaseSync(database);
  db.exec("CREATE TABLE documents (title, url, content)");
  for (const document of documents) db.prepare("INSERT INTO documents VALUES (:title, :url, :content)").run(document);
  db.close();

  const engine = (name: string, categories: string, table: string) => ({
    name,
    categories,
    database,
    shortcut: name,
    engine: "sqlite",
    timeout: 15,
    result_template: "default.html",
    query_str: `SELECT title, url, content FROM ${table} WHERE content LIKE '%' || :query || '%'`,
  });
  const port = await freePort();
  const settings = {
    general: { debug: false, instance_name: "test" },
    brand: {},
    search: { safe_search: 0, autocomplete: "", default_lang: "", ban_time_on_fail: 0, max_ban_time_on_fail: 0 },
    server: {
      port,
      bind_address: "127.0.0.1",
      secret_key: "for-tests",
      base_url: false,
      image_proxy: false,
      http_protocol_version: "1.0",
      method: "GET",
    },
    ui: {
      static_path: "/usr/share/python3-searx/static",
      templates_path: "/usr/share/python3-searx/templates",
      default_theme: "oscar",
      default_locale: "",
      theme_args: { oscar_style: "logicodev" },
    },
    outgoing: { request_timeout: 15, useragent_suffix: "", pool_connections: 10, pool_maxsize: 10 },
    locales: { en: "English" },
    doi_resolvers: { none: "http://127.0.0.1/" },
    default_doi_resolver: "none",
    engines: [engine("local", "general", "documents"), engine("broken", "news", "missing")],
  };
  await writeFile(settingsFile, JSON.stringify(settings));
  const url = `http://127.0.0.1:${port}`;
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, SEARX_SETTINGS_PATH: settingsFile } };
  const stopServer = await startServerProcess([DEBIAN_PYTHON, "-m", "searx.webapp"], options, `${url}/robots.txt`);
  return { url, stop: () => stopServer().then(() => rm(folder, { recursive: true, force: true })) };
}
