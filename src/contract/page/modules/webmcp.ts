import type { PageModule } from "../api.ts";

export interface WebMcpApi {
  /** The protocol answers even where the feature is switched off, so the page is asked. */
  isAvailable(): boolean;
}

export const webMcpModule: PageModule<WebMcpApi> = { name: "webmcp" };
