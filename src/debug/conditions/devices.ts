// Each size is what the device's browser leaves to the page, in CSS pixels.
import { usageError } from "../../base/errors.ts";
import type { Emulation } from "../../drivers/inspector.ts";

type UserAgent = NonNullable<Emulation["userAgent"]>;

const safari = (platform: string, system: string): UserAgent => ({
  platform,
  text: `Mozilla/5.0 (${platform}; CPU ${system} 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1`,
});
const IPHONE = safari("iPhone", "iPhone OS");
const IPAD = safari("iPad", "OS");
const ANDROID = {
  platform: "Linux armv81",
  text: "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
};

const DEVICES: [name: string, width: number, height: number, scale: number, userAgent: UserAgent][] = [
  ["iPhone SE", 375, 553, 2, IPHONE],
  ["iPhone 12", 390, 664, 3, IPHONE],
  ["iPhone 13", 390, 664, 3, IPHONE],
  ["iPhone 14", 390, 664, 3, IPHONE],
  ["iPhone 14 Pro", 393, 660, 3, IPHONE],
  ["iPhone 15", 393, 659, 3, IPHONE],
  ["iPhone 15 Pro", 393, 659, 3, IPHONE],
  ["iPhone 15 Pro Max", 430, 739, 3, IPHONE],
  ["iPhone 16", 393, 659, 3, IPHONE],
  ["iPhone 16 Pro", 402, 681, 3, IPHONE],
  ["iPad Mini", 768, 1024, 2, IPAD],
  ["iPad", 810, 1080, 2, IPAD],
  ["iPad Pro 11", 834, 1194, 2, IPAD],
  ["Pixel 5", 393, 727, 2.75, ANDROID],
  ["Pixel 7", 412, 839, 2.625, ANDROID],
  ["Pixel 8", 412, 839, 2.625, ANDROID],
  ["Galaxy S24", 360, 780, 3, ANDROID],
];

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");

export function findDevice(wanted: string): Pick<Emulation, "screen" | "userAgent"> & { device: string } {
  const isLandscape = plain(wanted).endsWith("landscape");
  const found = DEVICES.find(([name]) => plain(name) === plain(wanted).replace(/landscape$/, ""));
  if (!found) {
    const goal = `Give a viewport, or one of ${DEVICES.map(([name]) => name).join(", ")}`;
    throw usageError(`There is no device ${JSON.stringify(wanted)}.`, { goal });
  }
  const [name, across, down, scale, userAgent] = found;
  const [width, height] = isLandscape ? [down, across] : [across, down];
  return {
    device: isLandscape ? `${name} landscape` : name,
    screen: { width, height, scale, mobile: true, touch: true },
    userAgent,
  };
}
