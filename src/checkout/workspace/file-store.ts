/** A file as it was read. */
export interface FileSnapshot {
  /** The same for every name of one file, links included. */
  identity: string;
  /** Where it really is, which stays the same when it is written. */
  location: string;
  /** Changes with every write, even one that restores earlier bytes, and when its name comes to mean another file. */
  version: string;
  /** Of its bytes. */
  sha256: string;
  content: string;
  /** Whether `content`, written back as UTF-8, would be other bytes. */
  isTranscoded?: boolean;
}

/** The files that the adapters may use. It decides which paths are allowed. */
export interface FileStore {
  /** Null where there is no such file. */
  read(path: string): Promise<FileSnapshot | null>;
  /** Writes the file in one step if it is still at `version`, which is null for one that must not exist. Otherwise gives null. */
  compareAndWrite(path: string, version: string | null, content: string): Promise<FileSnapshot | null>;
}
