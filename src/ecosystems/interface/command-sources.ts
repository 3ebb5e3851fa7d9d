import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { RunPlace } from "./run-support.ts";

const SCRIPT = /(^|\/)((GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|[^/]+\.(mk|sh)|(scripts?|bin)\/[^/.]+)$/;

/**
 * Whether the command, or a file that it may lead to, sets a variable afresh, and so drops what `prepare` has put there.
 * `own` matches the names of further such files.
 */
export function setsVariable({ root, argv, files }: RunPlace, name: string, own: RegExp): boolean {
  const assignment = new RegExp(`\\b${name.replaceAll("_", "[_-]")} *[:?]?=`, "i");
  const textOf = (path: string) => unlessDiskFails(() => readFileSync(join(root, path), "latin1")) ?? "";
  return (
    assignment.test(argv.join(" ")) ||
    files.some((path) => (SCRIPT.test(path) || own.test(path)) && assignment.test(textOf(path)))
  );
}
