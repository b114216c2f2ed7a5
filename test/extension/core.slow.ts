// The core suite's page-level files and the routes again, all in background tabs of the person's browser.
import { runCoreSuite } from "../support/core-suite.ts";
import { usePersonsBrowser } from "../support/page.ts";
import { startPerson } from "./support.ts";

usePersonsBrowser(async () => {
  const person = await startPerson();
  person.grant({ agent: "*", tier: "full", hosts: ["*"] });
  for (const name of ["scripts", "network"]) await person.browser.profile.turn(name);
  return { ...person.sandbox, dispose: person.stop };
});

await runCoreSuite("core/editors");
