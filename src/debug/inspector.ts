import { supported } from "../drivers/driver.ts";
import type { Inspector } from "../drivers/inspector.ts";
import type { Tab } from "../tab/tab.ts";

export const inspectorOf = (tab: Tab, what: string): Inspector => supported(tab.driver.inspector, what);
