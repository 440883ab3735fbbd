/** The exports of src/arena/web/page.rs, as wasm-bindgen wraps them in fray.js. */
export interface Game {
  /** Starts the game. */
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  /** Returns the maximum size of a dropped file, in bytes. */
  fileLimit(): number;
  /** Plays a level or replay, or loads a level into the open editor. `content` is missing if the file could not be read. */
  openFile(name: string, content: Uint8Array | undefined): void;
  /** Plays the fight in a URL fragment, if it has one. */
  openLink(fragment: string): void;
  /** Plays the fight in a pasted code or link, or shows why it cannot. */
  openCode(text: string): void;
  linkCopied(): void;
  /** Returns the last frame's {@link Status} as JSON. The first call only enables its collection. */
  status(): string | undefined;
  /** Simulates `replay` without rendering, and returns the hash of its final state. */
  finalHash(replay: Uint8Array): bigint;
}

/** The game's state in one frame. In menus, the fight fields describe the background fight. */
export interface Status {
  frame: number;
  screen: string;
  menu: string;
  level: string;
  seed: string;
  /** The elapsed fight time. */
  seconds: number;
  /** The hero's position in the ground plane. */
  hero: [number, number] | null;
  /** The damage that the hero has dealt. */
  dealt: number;
  /** The hash of the final state, once the fight has ended. */
  hash: string | null;
  /** The XP earned in the campaign. */
  xp: number;
  /** Every UI text, with its centre in CSS pixels. */
  texts: { text: string; x: number; y: number }[];
}

declare global {
  interface Window {
    /** The page functions that the game calls. */
    frayPage: {
      game: Game;
      firstFrame(): void;
      crashed(message: string): void;
      copyLink(fragment: string): void;
      clearLink(): void;
      promptForCode(): void;
      promptForFile(accept: string): void;
      setUnsaved(hasUnsavedData: boolean): void;
      download(name: string, text: string): void;
    };
  }
}
