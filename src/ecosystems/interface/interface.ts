// What an ecosystem must tell Vouch, and the helpers that its parts are written with.

import type { ToolFolder } from "../../system/sandbox/tool-folder.ts";
import type { Detector } from "./detector.ts";
import type { Language } from "./language.ts";
import type { Packages } from "./packages.ts";
import type { RunSupport } from "./run-support.ts";
import type { CautionSigns } from "./source/caution-signs.ts";
import type { SourceRules } from "./source/source.ts";
import type { StandIns } from "./stand-ins.ts";
import type { Runner } from "./test-runner.ts";
import type { ScriptFormat, WatchedFile } from "./watched-files.ts";

/**
 * A language or build tool, with its test runners. Most commands load the patterns, so those stay small.
 * Whatever takes real code is a module that loads on first use.
 */
export interface Ecosystem {
  files?: FilePatterns;
  commands?: CommandPatterns;
  output?: OutputPatterns;
  dependencies?: Dependencies;
  /** Where its tools write outside the project, apart from the user's folder for caches. */
  toolFolders?: readonly ToolFolder[];
  runners?: readonly Runner[];
  loadCautionSigns?(): Promise<{ signs: CautionSigns }>;
  /** Finds a project's commands for `vouch init`. */
  loadDetector?(): Promise<{ detect: Detector }>;
  /** Gets results from its runners, and keeps their caches and variables from bending a run. */
  loadRunSupport?(): Promise<RunSupport>;
  /** Lets the guard compare tests by their syntax. Without it, they are compared by their lines. */
  loadLanguage?(): Promise<{ languageOf(path: string): Language | undefined }>;
  /** Lets the guard find source that games the tests. It needs the language too. */
  loadSourceRules?(): Promise<{ rules: SourceRules }>;
  /** Finds the files among the tests that take the place of other code. */
  loadStandIns?(): Promise<StandIns>;
  /** The files that decide what a check runs, apart from those that belong to one runner. */
  loadWatchedFiles?(): Promise<{ settings?: readonly WatchedFile[]; scripts?: ScriptFormat | readonly ScriptFormat[] }>;
}

/** One or more alternatives. They are joined with those of the other ecosystems, so they take no flags. */
export type Patterns = RegExp | readonly RegExp[];

/** Each pattern matches the whole name of a file or folder, unless its comment says otherwise. */
export interface FilePatterns {
  /** Matches the path of a source file. */
  source?: RegExp;
  /** Tests and their helpers, beyond the common `*.test.*` and `*.spec.*`. */
  tests?: Patterns;
  testFolders?: Patterns;
  /** Folders of fixtures and snapshots, which tests read and no runner runs. */
  testDataFolders?: Patterns;
  /** Tooling that may lie among the tests, but that no test reads. */
  tooling?: Patterns;
  /** Where tests live inside source files, this matches the text of a file that has some. */
  inlineTests?: RegExp;
  /** Where tests are compared by their lines, this matches a line that may keep a test from running. */
  skipLines?: Patterns;
  /** Files with one entry for each assertion. `entry` matches an entry's first line, and captures its name. */
  snapshots?: { path: RegExp; entry: RegExp };
  /** Matches the path of any other snapshot, which a runner writes when a test first asks for it. */
  otherSnapshots?: Patterns;
  /** Files that are scripts wherever they lie. */
  scripts?: Patterns;
  /** Files in its language that build or configure a project, and that no test is expected to run. */
  buildScripts?: Patterns;
  /** Folders whose settings govern the folder above them. */
  settingsFolders?: Patterns;
  /** The files that mark the top of a package. */
  manifests?: readonly string[];
  cacheFolders?: Patterns;
  cacheFiles?: Patterns;
  /** Folders that tools write their results to, but whose names people give to source folders too. */
  reportFolders?: Patterns;
  /** Matches the path of a file in such a folder that a tool writes, beyond the common pages, pictures and XML. */
  reportFiles?: Patterns;
}

/** Each pattern matches whole words. One for a command matches from the program's name on. */
export interface CommandPatterns {
  /** Commands that run tests through some runner, such as a package's script. A runner names its own command. */
  tests?: Patterns;
  types?: Patterns;
  lint?: Patterns;
  /** Words that only start another program. */
  launchers?: Patterns;
  /** Matches the path of a real tool, as opposed to a script that is only named like it. */
  toolPaths?: Patterns;
  /** Matches the start of a line that is surely a command, for fields where a person might have written prose. */
  openings?: Patterns;

  /** Arguments that name the whole project, or are a runner's usual verb. */
  wholeSuite?: Patterns;
  /** Flags that pick a part of the suite. */
  selectingFlags?: Patterns;
  /** Flags that make a program check nothing, skip what fails, or hide its failure. */
  defeatingFlags?: Patterns;
  /** Whether a word defeats the check, where that depends on the rest of the command. */
  defeats?(word: string, argv: readonly string[]): boolean;
  /** Flags whose next word is their value, and so is not a path or name that selects tests. */
  valueFlags?: Patterns;
  /** Variables that change how output looks, and not what is checked. */
  cosmeticVariables?: Patterns;
  /** Drops the flags that hide only a launcher's own lines. */
  withoutQuietFlags?(argv: readonly string[]): readonly string[];
  /** Gives one spelling to a command that has several. */
  canonical?(argv: readonly string[]): readonly string[];

  /** Programs that change files with `install`, `add`, `update` and the like. */
  installers?: Patterns;
  /** Programs that change files unless they are given `--check` or `--diff`. */
  formatters?: Patterns;
  /** Programs that change files when they are given `--fix`, `--write` or `--apply`. */
  fixers?: Patterns;
  /** Programs that change files when they are told to update snapshots. */
  snapshotUpdaters?: Patterns;
  /** Any other commands that change files. */
  edits?: Patterns;
  /** Commands that change nothing. */
  reads?: Patterns;
  /** Programs that run the script file which follows them. */
  fileInterpreters?: Patterns;
  /** Programs that run a script which is given on the command line. */
  inlineInterpreters?: Patterns;
  /** Matches the part of such a script that writes a file. */
  inlineWrites?: Patterns;
}

/** Each pattern is searched for in a line of a check's output. */
export interface OutputPatterns {
  /** The first line of the report of a failure. */
  failure?: Patterns;
  /** The line that announces a test, where a runner prints one. */
  testStart?: Patterns;
  /** The line that says that a test has passed or was skipped. */
  testPass?: Patterns;
  /** Lines that say nothing about a failure, such as stack frames in the runtime. */
  noise?: Patterns;
  /** A message that a package is not installed, as opposed to one about a missing file of the project. */
  missingDependency?: Patterns;
  /** A line by which a tool says that it answered from its cache, and did not run the check. */
  replay?: Patterns;
}

/** How installed packages lie in a checkout, so that a copy or a worktree can share them. */
export interface Dependencies {
  /** The names of the folders that hold them. */
  folders: Patterns;
  /** A folder that is too large to walk in search of reports or notes. */
  neverSearched?: string;
  /** A folder that holds this file works only where it really lies, so it is copied and not linked. */
  copiedIfHolds?: string;
  /** Whether the entries of a folder are linked one by one, and not the folder whole. */
  linksEntriesOf?(folder: string): boolean;
  /** Entries of such a folder that are caches, which each copy makes for itself. */
  caches?: RegExp;
  /** Whether an installed package is a link to the project's own source. Both paths start at the checkout's top. */
  isOwnPackage?(path: string, target: string): boolean;
  /** Lets a copy of a branch get other packages than the checkout has. Tools that fetch their own need none. */
  loadPackages?(): Promise<Packages>;
  /** Variables that make a copy at `root` load its own source, and not that of the clone's `checkouts`. */
  variablesFor?(
    root: string,
    env: Readonly<Record<string, string | undefined>>,
    checkouts: readonly string[],
  ): Record<string, string>;
}
