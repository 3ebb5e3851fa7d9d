/** A file as it was read. */
export interface FileSnapshot {
  /** Is the same for every name of one file, links included. */
  identity: string;
  /** The file's real location, which stays the same when it is written. */
  location: string;
  /** Changes with every write, even one that restores earlier bytes, and when the name comes to mean another file. */
  version: string;
  /** The hash of its bytes. */
  sha256: string;
  content: string;
  /** Whether writing `content` back as UTF-8 would give other bytes. */
  isTranscoded?: boolean;
}

/** Gives the file adapters access to files, and decides which paths are allowed. */
export interface FileStore {
  /** Returns null if there is no such file. */
  read(path: string): Promise<FileSnapshot | null>;
  /**
   * Writes the file atomically if it is still at `version`, and otherwise returns null. A null `version` means no file.
   */
  compareAndWrite(path: string, version: string | null, content: string): Promise<FileSnapshot | null>;
}
