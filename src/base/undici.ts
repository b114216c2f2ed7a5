// Loaded only when it is needed. A bundled CommonJS library has no named exports of its own to import later.
export { Agent, EnvHttpProxyAgent } from "undici";
