// What a path really is, and what it looks like.
import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { systemCode } from "../base/errors.ts";

const CREDENTIAL_FOLDER = /^\.(git|hg|svn|ssh|gnupg|aws|azure|kube|docker|password-store|secrets?)$/i;
const CREDENTIAL_FILES = [
  /^\.env([._-].*|rc)?$|\.env$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keychain(-db)?|tfstate|tfvars)$/i,
  /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dev\.vars|\w+_history)$/i,
  /^(credentials?|secrets?|kubeconfig)(\.(json|ya?ml|toml|ini|xml|txt))?$|^(service[-_]?account|client_secret).*\.json$/i,
];
const TEMPLATE = /\.(example|sample|template|dist)$/i;
/** The usual names of a saved sign-in, Tiller's and Playwright's. */
const SAVED_STATE = /(^|[\\/])(\.auth[\\/].+|(storage[-_]?)?state(-[\d-]+)?\.json|auth\.json)$/i;

export function looksLikeCredentials(path: string): boolean {
  const name = basename(path);
  if (path.split(sep).some((part) => CREDENTIAL_FOLDER.test(part))) return true;
  return !TEMPLATE.test(name) && CREDENTIAL_FILES.some((pattern) => pattern.test(name));
}

export const looksLikeSavedState = (path: string): boolean => SAVED_STATE.test(path.split(sep).slice(-2).join(sep));

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Follows symbolic links as far as the path exists, and a dangling link to where it would lead. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (systemCode(error) !== "ENOENT" || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}
