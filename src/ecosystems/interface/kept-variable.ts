// Keeps a reporter in a variable that one of the project's scripts sets afresh, as in `PYTHONPATH=src pytest`.

import { join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import type { RunPlace, StartedRun } from "./run-support.ts";
import { addShim } from "./shim.ts";

const SCRIPT = /(^|\/)((GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|[^/]+\.(mk|sh)|(scripts?|bin)\/[^/.]+)$/;

interface KeptVariable {
  name: string;
  /** What it must hold. */
  entry: string;
  /** Its new value if it lacks that, in the shell's words, where `$entry` is the entry. */
  restored: string;
  /** The programs that read it. */
  programs: readonly string[];
  /** Where their shims go. The reporter takes this folder off the PATH of the tests. */
  folder: string;
  /** Matches the paths of files that may set it, beyond Makefiles and shell scripts. */
  setIn: RegExp;
}

function isSetAfresh({ root, argv, files }: RunPlace, { name, setIn }: KeptVariable): boolean {
  const assignment = new RegExp(`\\b${name.replaceAll("_", "[_-]")} *[:?]?=`, "i");
  return (
    assignment.test(argv.join(" ")) ||
    files.some((path) => (SCRIPT.test(path) || setIn.test(path)) && assignment.test(textOrEmpty(join(root, path))))
  );
}

export function keepVariable(run: StartedRun, variable: KeptVariable): void {
  if (!isSetAfresh(run, variable)) return;
  const { name, entry, restored, programs, folder } = variable;
  for (const program of programs) {
    const script = `case $${name} in *"$entry"*) ;; *) export ${name}="${restored}" ;; esac\nexec ${program} "$@"`;
    addShim(run.env, { bin: folder, program, variables: { entry }, script });
  }
}
