import type { CommandSort } from "../../core/task/contract.ts";

/** A project's top folder. Nothing in it is run. */
export interface ProjectFolder {
  /** Whether any of these files exists. */
  has(...names: string[]): boolean;
  /** The text of those of these files that exist. */
  read(...names: string[]): string;
  list(name: string): string[];
}

export type DetectedCommands = { [Sort in CommandSort]?: string | false | undefined };

/** Finds the commands that a project has. It finds none in a project of another ecosystem. */
export type Detector = (folder: ProjectFolder) => DetectedCommands;
