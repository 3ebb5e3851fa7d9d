import { join } from "node:path";
import { keepVariable } from "../interface/kept-variable.ts";
import { prependPath, type StartedRun } from "../interface/run-support.ts";
import { dropDoubtfulBytecode } from "./bytecode.ts";

export { editedPackages, installRecords, linksToOtherSource } from "./installed-packages.ts";
export { variables } from "./variables.ts";

export function prepare(run: StartedRun): void {
  if (!run.readsTests) return;
  dropDoubtfulBytecode(run);
  const reporters = run.installReporters("python");
  run.watchLines(/\.py$/, reporters);
  run.env.PYTHONPATH = prependPath(reporters, run.env.PYTHONPATH);
  // Worktrees may share an environment, whose editable install points at just one of them.
  if (run.otherWorktrees.length > 0) run.env.VOUCH_COPY = JSON.stringify([...run.otherWorktrees, run.root]);
  keepVariable(run, {
    name: "PYTHONPATH",
    entry: reporters,
    restored: `$entry\${PYTHONPATH:+:$PYTHONPATH}`,
    programs: ["python", "python3", "pytest", "coverage", "uv", "poetry", "pipenv", "pdm", "hatch"],
    folder: join(reporters, "bin"),
    setIn: /(^|\/)(pyproject\.toml|package\.json)$/,
  });
}
