import type { CommandCategory } from "../../core/task/contract.ts";
/** A read-only view of a project's top folder. */
export interface ProjectFolder {
  /** Whether any of these files exists. */
  has(...names: string[]): boolean;
  /** Joins the texts of the named files that exist. */
  read(...names: string[]): string;
  list(name: string): string[];
  /** Whether a program is on the PATH. */
  isInstalled(program: string): boolean;
}

export type DetectedCommands = { [Sort in CommandCategory]?: DetectedCommand | string | false | undefined };

export interface DetectedCommand {
  /** A command line, or the words of one that needs a shell. */
  run: string | string[];
  /** Why it was chosen, to follow the word "from". */
  from?: string;
  /** The programs that it needs. Default: its first word. */
  needs?: string[];
  /** The other sorts of check that it runs too. No check of their own is written for those. */
  includes?: CommandCategory[];
  /** Folders that it writes to, for the check's `outputs`. */
  outputs?: string[];
  /** A glob for the check's `report`, where the output does not tell what the tests did. */
  report?: string;
  /** Marks a guess, which yields to another ecosystem's command. */
  isGuess?: boolean;
}

/** Finds the commands that a project has. It finds none in a project of another ecosystem. */
export type Detector = (folder: ProjectFolder) => DetectedCommands;
