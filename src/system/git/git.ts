// Runs git.

import { diskFull, readOnly, systemCode, VouchError } from "../../core/errors/errors.ts";
import { type Environment, isWindows } from "../environment/environment.ts";

/** Git sets these for its hooks. Inherited, they would point our commands at another repository or index. */
const LOCATION_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH)$/;

export interface GitCall {
  cwd: string;
  env: Environment;
  /** The index to use in place of the repository's own. */
  indexFile?: string;
  /** Another repository's folder of objects, which git may read as well. */
  alternate?: string;
  input?: Iterable<string | Uint8Array>;
  /** Set for a step that must not be cut short. Git then runs to its end, even if Vouch's process group is killed. */
  isDetached?: boolean;
  /** Receives what git printed on standard error although it succeeded. */
  onWarning?(warning: string): void;
}

interface Exit {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** For a command whose exit status is part of its answer. */
export async function spawnGit(args: readonly string[], call: GitCall): Promise<Exit> {
  const { cwd, env, indexFile, alternate, input, isDetached } = call;
  // These take milliseconds to load, and most commands never call git.
  const [{ spawn }, { confined }] = await Promise.all([
    import("node:child_process"),
    import("../process/confinement.ts"),
  ]);
  const inherited = Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.test(name));
  // The file-system monitor is off, since a repository's settings could name any program for it, and Vouch would not
  // trust its answers anyway. Replacements are off, since one could pass another commit off as the base.
  const command = confined({
    argv: [...(isWindows ? await gitForWindows(env) : ["git"]), "-c", "core.fsmonitor=false", ...args],
    env: Object.fromEntries(inherited),
  });
  const [program = "", ...words] = command.argv;
  const child = spawn(program, words, {
    cwd,
    env: {
      ...command.env,
      LC_ALL: "C",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_INDEX_FILE: indexFile,
      // In quotes, since the variable is a list.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate && JSON.stringify(alternate),
      GIT_NO_REPLACE_OBJECTS: "1",
    },
    stdio: [input ? "pipe" : "ignore", "pipe", "pipe"],
    detached: isDetached,
    windowsHide: true,
  });
  const stdout: Buffer[] = [];
  let stderr = "";
  child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on("data", (chunk: Buffer) => (stderr += chunk));
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", (error) => reject(systemCode(error) === "ENOENT" ? gitMissing(error) : error));
    child.on("close", (status) => resolve({ status, stdout: Buffer.concat(stdout), stderr }));
  });
  const [ended] = await Promise.all([exit, input && child.stdin && feed(child.stdin, input)]);
  return ended;
}

/** A temporary copy lies deeper than the checkout, so its paths may pass the 260 characters that git allows by default. */
async function gitForWindows(env: Environment): Promise<string[]> {
  const program = (await import("../process/windows-program.ts")).programOnPath("git.exe", env);
  if (program === undefined) throw gitMissing();
  return [program, "-c", "core.longpaths=true"];
}

async function feed(stdin: NodeJS.WritableStream, input: Iterable<string | Uint8Array>): Promise<void> {
  // If git stops reading, its exit status says why.
  stdin.on("error", () => {});
  try {
    for (const chunk of input) {
      if (await new Promise((written) => stdin.write(chunk, written))) return;
    }
  } finally {
    stdin.end();
  }
}

function gitMissing(cause?: unknown): VouchError {
  return new VouchError("program_not_found", "git was not found.", "Install git, or add it to PATH.", { cause });
}

/** The way out is in the message, which is all that a task's reason keeps. */
function refusedBySandbox(line: string): VouchError {
  const ways = "Run the worker with --writable PATH or --no-sandbox.";
  const message = `The worker's sandbox refused a write by git, or by a git hook or filter. ${ways} It said: ${line.trim()}`;
  return new VouchError("read_only", message, "See the hooks in: git rev-parse --git-path hooks");
}

/** Returns git's output, and throws a `VouchError` if git fails. */
export async function git(args: readonly string[], call: GitCall): Promise<Buffer> {
  const { status, stdout, stderr } = await spawnGit(args, call);
  if (status === 0 && stderr) call.onWarning?.(stderr);
  if (status === 0) return stdout;
  throw await gitFailure({ status, stderr }, call);
}

export async function gitFailure({ status, stderr }: Omit<Exit, "stdout">, call: GitCall): Promise<VouchError> {
  if (/No space left|quota exceeded|Out of diskspace/i.test(stderr)) return diskFull(call.cwd);
  const lines = stderr.trim().split("\n");
  const { isConfined } = await import("../process/confinement.ts");
  const refusal = isConfined() && lines.find((line) => /Read-only file system|Operation not permitted/i.test(line));
  if (refusal) return refusedBySandbox(refusal);
  if (/Read-only file system|(create|write|mkdir).*Permission denied/i.test(stderr)) return readOnly(call.cwd);
  const reason = lines[0] || `exit status ${status}`;
  return new VouchError("git_failed", `git failed in ${call.cwd}: ${reason}`, "See whether `git status` works there.");
}

/** Returns git's output, or null if it exits with another status than 0. */
export async function tryGit(args: readonly string[], call: GitCall): Promise<Buffer | null> {
  const { status, stdout } = await spawnGit(args, call);
  return status === 0 ? stdout : null;
}

/** Like `tryGit`, as trimmed text. */
export async function askGit(args: readonly string[], call: GitCall): Promise<string | null> {
  return (await tryGit(args, call))?.toString().trimEnd() ?? null;
}

/** The lines that git prints, and none if it fails. */
export async function gitLines(args: readonly string[], call: GitCall): Promise<string[]> {
  return ((await askGit(args, call)) ?? "").split("\n").filter(Boolean);
}

export function headCommit(call: GitCall): Promise<string | null> {
  return askGit(["rev-parse", "--quiet", "--verify", "HEAD"], call);
}

export function currentBranch(call: GitCall): Promise<string | null> {
  return askGit(["symbolic-ref", "--quiet", "--short", "HEAD"], call);
}
