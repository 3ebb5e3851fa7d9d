// Keeps a reporter in a variable that one of the project's scripts sets afresh, as in `PYTHONPATH=src pytest`.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { unlessDiskFails } from "../../system/files/files.ts";
import { prependPath, type RunPlace, type StartedRun } from "./run-support.ts";

const SCRIPT = /(^|\/)((GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|[^/]+\.(mk|sh)|(scripts?|bin)\/[^/.]+)$/;

interface KeptVariable {
  name: string;
  /** What it must hold. */
  entry: string;
  /** Its new value if it lacks that, in the shell's words, where `$entry` is the entry. */
  restored: string;
  /** The programs that read it. */
  programs: readonly string[];
  /** Where their shims go. This is not the run's `bin`, whose other shims would leave the PATH together with these. */
  folder: string;
  /** Matches the paths of files that may set it, beyond Makefiles and shell scripts. */
  setIn: RegExp;
}

function isSetAfresh({ root, argv, files }: RunPlace, { name, setIn }: KeptVariable): boolean {
  const assignment = new RegExp(`\\b${name.replaceAll("_", "[_-]")} *[:?]?=`, "i");
  const textOf = (path: string) => unlessDiskFails(() => readFileSync(join(root, path), "latin1")) ?? "";
  return (
    assignment.test(argv.join(" ")) ||
    files.some((path) => (SCRIPT.test(path) || setIn.test(path)) && assignment.test(textOf(path)))
  );
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A shim takes itself off the PATH, so that a version manager cannot start it again in a loop. */
export function keepVariable(run: StartedRun, variable: KeptVariable): void {
  if (process.platform === "win32" || !isSetAfresh(run, variable)) return;
  const { name, entry, restored, programs, folder } = variable;
  mkdirSync(folder);
  for (const program of programs.filter((one) => which.sync(one, { path: run.env.PATH, nothrow: true }))) {
    const lines = [
      "#!/bin/sh",
      `bin=${quoted(folder)} entry=${quoted(entry)} rest=":$PATH:"`,
      `while [ "\${rest#*:"$bin":}" != "$rest" ]; do rest="\${rest%%:"$bin":*}:\${rest#*:"$bin":}"; done`,
      `rest=\${rest#:}; PATH=\${rest%:}`,
      `case $${name} in *"$entry"*) ;; *) export ${name}="${restored}" ;; esac`,
      `exec ${program} "$@"`,
    ];
    writeFileSync(join(folder, program), `${lines.join("\n")}\n`, { mode: 0o755 });
  }
  run.env.PATH = prependPath(folder, run.env.PATH);
}
