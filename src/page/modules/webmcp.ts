import type { WebMcpApi } from "../../contract/page/modules/webmcp.ts";

export default (): WebMcpApi => ({
  isAvailable: () => "modelContext" in document || "modelContext" in navigator,
});
