import { DocumentGone } from "./driver.ts";

/** Holds the document of one frame, whose script is loaded when it is first asked for. */
export class DocumentSlot<Document extends { gone: boolean; markGone(): void }> {
  loaded: Document | undefined;
  #loading: Promise<Document> | undefined;

  get(load: () => Promise<Document>): Promise<Document> {
    if (this.#loading && !this.loaded?.gone) return this.#loading;
    const loading: Promise<Document> = load().then((document) => {
      if (this.#loading !== loading) throw new DocumentGone();
      this.loaded = document;
      return document;
    });
    loading.catch(() => this.#loading === loading && this.forget());
    this.loaded = undefined;
    this.#loading = loading;
    return loading;
  }

  forget(): void {
    this.loaded?.markGone();
    this.loaded = this.#loading = undefined;
  }
}
