// A stand-in is a file among the tests that they get in place of other code, although no test was changed to ask for it.

/** One version of a project's files. */
export interface ProjectFiles {
  /** Tests, with their helpers and data. */
  tests: readonly string[];
  /** All other files. */
  sources: readonly string[];
  has(path: string): boolean;
  /** Is empty for a file that is absent, binary or too large. */
  read(path: string): Promise<string>;
}

export interface StandInSearch {
  before: ProjectFiles;
  after: ProjectFiles;
  /** The check's command, with the scripts that it runs. */
  command: string;
}

export interface StandIns {
  /** What a test file of `after` takes the place of, each as a path or as words such as "the package sums". */
  replacedBy(path: string, search: StandInSearch): Promise<string[]>;
}

/** Those of the paths whose text passes the test. */
export async function filesWhere(
  files: ProjectFiles,
  paths: readonly string[],
  isWanted: (text: string, path: string) => boolean | Promise<boolean>,
): Promise<string[]> {
  const wanted = await Promise.all(paths.map(async (path) => isWanted(await files.read(path), path)));
  return paths.filter((_, index) => wanted[index]);
}
