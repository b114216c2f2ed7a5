export interface FileFacts {
  name: string;
  type: string;
  lastModified: number;
  /** Its part of the chunks. */
  from: number;
  to: number;
}

/** Called on the input element itself, with handles for what stays in the page. */
export interface FileInputApi {
  chunk(base64: string): Blob;
  assign(files: FileFacts[], ...chunks: Blob[]): void;
}
