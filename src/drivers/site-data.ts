/** A cookie in the form of Playwright's storageState. */
export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot, it also goes to subdomains. */
  domain: string;
  path: string;
  /** Seconds since 1970, or -1 for as long as the session. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  /** It is absent where the site did not say. */
  sameSite?: "Strict" | "Lax" | "None";
  /** The top-level site, for a cookie that is kept apart for each. */
  partitionKey?: string;
  _crHasCrossSiteAncestor?: boolean;
}

/** Cookies, and what the page's own scripts need to reach storage and the clipboard. */
export interface SiteData {
  /** Gives the cookies that would be sent to any of these addresses, or all cookies. */
  cookies(urls?: string[]): Promise<Cookie[]>;
  /** Gives false if the browser refuses it. */
  setCookie(cookie: Cookie): Promise<boolean>;
  deleteCookie(cookie: Cookie): Promise<void>;
  allowClipboard(origin: string): Promise<void>;
  bypassServiceWorkers(): Promise<void>;
}

export const goesTo = (domain: string, hostname: string): boolean =>
  domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : domain === hostname;
