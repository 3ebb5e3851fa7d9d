import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { join as joinWords } from "shlex";
import which from "which";
import type { Environment } from "../../system/environment/environment.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { splitCommandLine } from "../project/recognise.ts";

// Writes and recognises the command by which a harness's settings start Vouch.

function ownScript(): string {
  return join(dirname(createRequire(import.meta.url).resolve("vouch-ledger/package.json")), "dist", "vouch.cjs");
}

/**
 * Whether a harness will find `vouch`. The folders that npm and npx add to PATH do not count, since a harness lacks
 * them.
 */
export function isOnPath(env: Environment): boolean {
  const lasting = (env.PATH ?? "").split(delimiter).filter((folder) => !/node_modules[\\/]\.bin$/.test(folder));
  return which.sync("vouch", { path: lasting.join(delimiter), nothrow: true }) !== null;
}

/**
 * Prefers plain `vouch`, since the settings can then be committed. On Windows that is a .cmd file, which needs a shell.
 */
export function programWords(env: Environment): string[] {
  return process.platform !== "win32" && isOnPath(env) ? ["vouch"] : [process.execPath, ownScript()];
}

/**
 * Whether these words start this installation. Only then is it safe to run them, since a repository may have chosen
 * them.
 */
export function startsThisVouch(words: readonly string[], env: Environment): boolean {
  const real = (path = "") => unlessDiskFails(() => realpathSync(path));
  if (words.length === 1) return words[0] === "vouch" && isOnPath(env);
  return words.length === 2 && real(words[0]) === real(process.execPath) && real(words[1]) === real(ownScript());
}

/** The words before `tail`, if `words` are a way of calling Vouch that `setup` writes. */
export function programBefore(words: readonly unknown[], tail: readonly string[]): string[] | undefined {
  const program = words.slice(0, -tail.length).map(String);
  const isOurs =
    program.length === 1 ? program[0] === "vouch" : program.length === 2 && /vouch\.cjs$/.test(program[1] ?? "");
  return isOurs && tail.every((word, index) => words[program.length + index] === word) ? program : undefined;
}

/** How a hook's command is written. `shell` is the one that runs it. */
export function commandLine(words: readonly string[], shell: HookShell = "posix"): string {
  if (shell === "posix") return joinWords([...words]);
  const slashed = words.map((word) => word.replaceAll("\\", "/"));
  if (shell === "bash")
    return slashed.map((word) => (/\s/.test(word) && !/["$`]/.test(word) ? `"${word}"` : joinWords([word]))).join(" ");
  const line = slashed.map((word) => (/^[\w./:~-]+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`)).join(" ");
  // To PowerShell a quoted path is only a text, until the call operator runs it.
  return line.startsWith("'") ? `& ${line}` : line;
}

/** `bash` is the one that comes with git on Windows. */
export type HookShell = "posix" | "bash" | "powershell";

/** The words of a hook's command, for whichever shell it was written. */
export function wordsOf(command: string): string[] {
  if (!command.startsWith("& ")) return splitCommandLine(command);
  const words = command.slice(2).match(/'(?:[^']|'')*'|"[^"]*"|\S+/g) ?? [];
  return words.map((word) => (/^['"]/.test(word) ? word.slice(1, -1).replaceAll("''", "'") : word));
}
