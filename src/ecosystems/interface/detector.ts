import type { CommandCategory } from "../../core/task/contract.ts";

/** A read-only view of a project's top folder. */
export interface ProjectFolder {
  /** Whether any of these files exists. */
  has(...names: string[]): boolean;
  /** Joins the texts of the named files that exist. */
  read(...names: string[]): string;
  list(name: string): string[];
}

export type DetectedCommands = { [Sort in CommandCategory]?: string | false | undefined };

/** Finds the commands that a project has. It finds none in a project of another ecosystem. */
export type Detector = (folder: ProjectFolder) => DetectedCommands;
