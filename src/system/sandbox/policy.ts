import { realpathSync } from "node:fs";
import type { Environment } from "../environment/environment.ts";
import { unlessDiskFails } from "../files/files.ts";

/** What a sandbox allows beyond reading. Where paths lie within each other, the innermost decides. */
export interface Policy {
  writable: string[];
  readOnly: string[];
  /** These can be neither read nor written. */
  hidden: string[];
  /** Folders that are made for the time if they are absent, since only what exists can have a rule. */
  reserved: string[];
  /** Paths that must be readable even if they lie in a temporary folder of the machine's. */
  needed: string[];
  /** Folders in which a tool keeps working files beside its settings. */
  states: StateFolder[];
}

/** The tool can write its working files, and no change to anything else in the folder outlasts the sandbox. */
export interface StateFolder {
  path: string;
  /** How the names of the working files and folders begin. */
  working: readonly string[];
}

export interface SandboxProgram {
  name: string;
  /** How to get it, as the opening of a hint. */
  advice: string;
  /** Arguments with which it needs all that it will need of the system. */
  trial: string[];
  /** The arguments that come before the command. `scratch` is a folder for its own files. */
  args(policy: Policy, place: { scratch: string; env: Environment }): string[];
}

export interface Rule {
  access: "writable" | "readOnly" | "hidden";
  path: string;
}

export const realPaths = (paths: readonly string[]): string[] =>
  paths.flatMap((path) => unlessDiskFails(() => realpathSync.native(path)) ?? []);

/** Orders rules so that each overrides those before it. */
export const outerFirst = <Item extends { path: string }>(rules: readonly Item[]): Item[] =>
  rules.toSorted((a, b) => a.path.length - b.path.length);

/** The rules for the paths that exist. Of two for one path, the stricter comes last. */
export const rulesOf = (policy: Policy): Rule[] =>
  outerFirst(
    (["writable", "readOnly", "hidden"] as const).flatMap((access) =>
      [...new Set(realPaths(policy[access]))].map((path) => ({ access, path })),
    ),
  );

/**
 * The writable folders above each protected path. They must stay where they are, or a program could move the path away
 * and put its own there.
 */
export function foldersAbove(rules: readonly Rule[]): string[] {
  const isWritable = (path: string) =>
    rules.findLast((rule) => `${path}/`.startsWith(`${rule.path}/`))?.access === "writable";
  const above = rules
    .filter(({ access }) => access !== "writable")
    .flatMap(({ path }) => [...path.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index)));
  return [...new Set(above)].filter(isWritable);
}
