// What this browser profile remembers: its id and label, its switches, and whether the person has stopped Tiller.
import { Emitter } from "../../src/base/emitter.ts";
import { usageError } from "../../src/base/errors.ts";
import type { Profile, Switch } from "../../src/contract/extension/api.ts";
import { CLIPBOARD } from "../popup-link.ts";

export const profileEvents = new Emitter<{ changed: undefined }>();
export const profile: Profile = { id: "", switches: [] };

export async function loadProfile(): Promise<void> {
  const stored = await chrome.storage.local.get<{ profile?: Profile }>("profile");
  Object.assign(profile, stored.profile);
  profile.id ||= crypto.randomUUID().slice(0, 8);
  await followClipboard();
}

export async function changeProfile(change: Partial<Profile>): Promise<void> {
  Object.assign(profile, change);
  profileEvents.emit("changed", undefined);
  await chrome.storage.local.set({ version: 1, profile });
}

export function setSwitch(name: Switch, isOn: boolean): Promise<void> {
  const others = profile.switches.filter((one) => one !== name);
  return changeProfile({ switches: isOn ? [...others, name] : others });
}

export async function followClipboard(): Promise<void> {
  await setSwitch("clipboard", await chrome.permissions.contains(CLIPBOARD));
}

/** It has to serve as the value of `--profile`. */
export function setLabel(text: string): Promise<void> {
  const label = text.trim();
  if (/^(\w[\w.-]{0,63})?$/.test(label)) return changeProfile({ label: label || undefined });
  throw usageError("A label has up to 64 letters, digits, dots, dashes and underscores.");
}
