/** A file of the repository, as a source. `text` is null for one that is not text. */
export interface SourceFile {
  version: string;
  text: string | null;
  bytes: number;
  modified_at: number;
}

/** The files that checkout code has been asked for. Null for one that is missing, ignored, too large or outside. */
export type SourceFiles = [path: string, file: SourceFile | null][];

/**
 * The ledger reads no file. A call that turns out to need some throws this, and checkout code repeats the call with
 * them.
 */
export class FilesWanted extends Error {
  readonly paths: string[];

  constructor(paths: string[]) {
    super(`The call needs ${paths.join(", ")}.`);
    this.paths = paths;
  }
}
