import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import which from "which";
import { shellWord } from "../../util/text/text.ts";
import { prependPath, type StartedRun } from "./run-support.ts";

interface Shim {
  /** The folder that joins the PATH. It leaves it again whole, so it should hold the shims of one purpose only. */
  bin: string;
  program: string;
  /** The shell variables that the script is given. */
  variables: Record<string, string>;
  script: string;
}

/**
 * Puts a shell script before a program on the PATH, if that is installed. The script first takes itself off the PATH, so that a
 * version manager cannot start it again in a loop. Windows has no shims.
 */
export function addShim(env: StartedRun["env"], { bin, program, variables, script }: Shim): void {
  if (process.platform === "win32" || !which.sync(program, { path: env.PATH, nothrow: true })) return;
  const assignments = Object.entries({ ...variables, bin }).map(([name, value]) => `${name}=${shellWord(value)}`);
  const lines = [
    "#!/bin/sh",
    `${assignments.join(" ")} rest=":$PATH:"`,
    `while [ "\${rest#*:"$bin":}" != "$rest" ]; do rest="\${rest%%:"$bin":*}:\${rest#*:"$bin":}"; done`,
    `rest=\${rest#:}; PATH=\${rest%:}`,
    script,
  ];
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, program), `${lines.join("\n")}\n`, { mode: 0o755 });
  if (!env.PATH?.split(delimiter).includes(bin)) env.PATH = prependPath(bin, env.PATH);
}
