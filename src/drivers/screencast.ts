export interface ScreenFrame {
  /** The picture, as base64. */
  jpeg: string;
  /** The viewport in the units that mouse input takes, whatever the picture's own size. */
  width: number;
  height: number;
}

/** A page's picture as it changes. */
export interface Screencast {
  /** Gives the picture as it is, and then each change, until the returned function is called. */
  watch(onFrame: (frame: ScreenFrame) => void): () => void;
}
