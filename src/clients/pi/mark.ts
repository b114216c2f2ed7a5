/** The extension sets this variable, so that an MCP server which the same Pi starts does not offer the tools again. */
export const PI_EXTENSION_MARK = "TILLER_PI_EXTENSION";
