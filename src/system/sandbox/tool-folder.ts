import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import which from "which";
import { type Environment, homeOf } from "../environment/environment.ts";
import type { Policy } from "./policy.ts";

/** A folder outside the project that a tool must be able to write to. Without `working`, it is a cache as a whole. */
export interface ToolFolder {
  /** The program that uses it. Where that is installed, the folder is made if it is absent. */
  program: string;
  /** Its usual place in the home folder, if it has one. */
  usual?: string;
  /** The variable that names another place. */
  variable?: string;
  /** If it also holds settings or programs, how the names of the working files begin. */
  working?: readonly string[];
  /** The paths in such a folder whose changes are kept. A folder's ends with a slash. */
  kept?: readonly string[];
  /** Folders within those that stay as they are. */
  readOnly?: readonly string[];
}

/** What a policy must allow for the tool, and the folders that must exist for that. */
export function accessTo(
  { program, usual, variable, working, kept = [], readOnly = [] }: ToolFolder,
  env: Environment,
): Pick<Policy, "writable" | "readOnly" | "states"> & { folders: string[] } {
  const path = (variable && env[variable]) || (usual && resolve(homeOf(env), usual)) || "";
  const isUsed = isAbsolute(path) && (existsSync(path) || which.sync(program, { path: env.PATH, nothrow: true }));
  if (!isUsed) return { writable: [], readOnly: [], states: [], folders: [] };
  const within = (names: readonly string[]) => names.map((name) => join(path, name));
  return {
    writable: working ? within(kept) : [path],
    readOnly: within(readOnly),
    states: working ? [{ path, working }] : [],
    folders: [path, ...within([...kept.filter((name) => name.endsWith("/")), ...readOnly])],
  };
}
