import type { NodeId, PageModule } from "../api.ts";

/** Reads a file on the browser's machine, in a blank page of Tiller's own. */
export interface CourierApi {
  addInput(): NodeId;
  /** Gives the size of the file that the input was given. */
  size(): number;
  /** Base64. */
  read(start: number, end: number): Promise<string>;
}

export const courierModule: PageModule<CourierApi> = { name: "courier" };
