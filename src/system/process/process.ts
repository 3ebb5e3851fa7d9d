// Runs a program under a time limit, and turns its output into clean lines.

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import spawn from "cross-spawn";
import which from "which";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { SECOND } from "../../core/input/duration.ts";
import { quoted } from "../../util/text/text.ts";
import { type Environment, isWindows, withUpperCasePath } from "../environment/environment.ts";
import { unlessDiskFails } from "../files/files.ts";
import { confined } from "./confinement.ts";
import { groupsBelow, killGroups } from "./groups.ts";
import { closeWritingEnds, outputPipes, probeForEnd } from "./pipes.ts";
import { programOnPath } from "./windows-program.ts";

export interface ProcessCommand {
  argv: readonly string[];
  cwd: string;
  env: Environment;
  /** An agent's token, for a harness. A token in `env` may be a person's, and is never passed on. */
  token?: string | undefined;
  /** The text for its standard input. Without this, it has no input. */
  input?: string;
  /** Files to redirect its output to, so that it can go on writing even if Vouch is killed. */
  output?: { stdout: string; stderr: string };
}

export interface Sink {
  write(chunk: Buffer): void;
  end(): void;
}

export interface RunOptions {
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** Makes a receiver for each of the two output streams. */
  sink?(): Sink;
  onStart?: ((pid: number) => void) | undefined;
}

export interface ProcessExit {
  exitCode: number | null;
  signal: string | null;
  /** Why Vouch stopped it, if it did. A program may exit 0 on SIGTERM, and that must not count as a pass. */
  stoppedBy: "timeout" | "interruption" | null;
  durationMs: number;
}

/** How long a process has to clean up between SIGTERM and SIGKILL. */
const GRACE = 2 * SECOND;

/** Refuses a command that cannot start, before anything is run or recorded. */
export function requireRunnable({ argv: [program = ""], cwd, env }: ProcessCommand, check: string): void {
  if (!unlessDiskFails(() => statSync(cwd))?.isDirectory()) {
    throw new VouchError(
      "invalid_config",
      `The folder of the check "${check}" does not exist: ${cwd}`,
      `Correct checks.${check}.cwd in vouch.toml.`,
    );
  }
  const folders = (withUpperCasePath(env).PATH ?? "/usr/bin:/bin")
    .split(delimiter)
    .map((folder) => resolve(cwd, folder));
  const isPath = /[\\/]/.test(program);
  if (which.sync(isPath ? resolve(cwd, program) : program, { path: folders.join(delimiter), nothrow: true })) return;
  const advice = /\s/.test(program)
    ? "Give the program and its arguments as separate words"
    : isPath
      ? "Check the path, and that the file is executable"
      : "Install it or add it to PATH";
  throw new VouchError(
    "program_not_found",
    `The check "${check}" needs ${quoted(program)}, which was not found${isPath ? " or is not executable" : ""}.`,
    `${advice}, or correct the command.`,
  );
}

export function cannotStart(error: unknown): error is VouchError {
  return error instanceof VouchError && (error.code === "program_not_found" || error.code === "invalid_config");
}

/** Runs a command without a shell, in a process group of its own. Nothing in that group outlives the call. */
export async function runProcess(
  { cwd, token, input, output, ...command }: ProcessCommand,
  { timeoutMs, signal, sink, onStart }: RunOptions,
): Promise<ProcessExit> {
  const { argv, env } = confined(command);
  const [program = "", ...args] = argv;
  const pipes = output ? [] : outputPipes();
  const files = output ? [output.stdout, output.stderr].map((path) => openSync(path, "w")) : [];
  const target = (stream: 0 | 1) => files[stream] ?? pipes[stream]?.writingEnd ?? "pipe";
  const began = performance.now();
  const child = await start(program, () =>
    spawn((isWindows && programOnPath(program, env)) || program, args, {
      cwd,
      env: { ...env, PWD: cwd, VOUCH_TOKEN: token },
      stdio: [input === undefined ? "ignore" : "pipe", target(0), target(1)],
      detached: !isWindows,
      windowsHide: true,
    }),
  ).finally(() => {
    closeWritingEnds(pipes);
    for (const file of files) closeSync(file);
  });
  if (child.pid !== undefined) onStart?.(child.pid);
  child.stdin?.on("error", () => {}).end(input);
  const outputs = [pipes[0]?.reader ?? child.stdout, pipes[1]?.reader ?? child.stderr];
  const streams = outputs.flatMap((stream) => (stream && sink ? [{ stream, receiver: sink() }] : []));
  for (const { stream, receiver } of streams) stream.on("data", (chunk: Buffer) => receiver.write(chunk));

  let stoppedBy: ProcessExit["stoppedBy"] = null;
  const timers: NodeJS.Timeout[] = [];
  const otherGroups: number[] = [];
  const kill = (signal: NodeJS.Signals) => killGroups(child, otherGroups, signal);
  const stop = (cause: ProcessExit["stoppedBy"]) => {
    stoppedBy ??= cause;
    otherGroups.push(...groupsBelow(child.pid));
    kill("SIGTERM");
    timers.push(setTimeout(() => kill("SIGKILL"), GRACE));
  };
  const interrupt = () => stop("interruption");
  const deadline = setTimeout(() => stop("timeout"), timeoutMs);
  signal?.addEventListener("abort", interrupt);
  if (signal?.aborted) interrupt();

  const closed = Promise.allSettled(streams.map(({ stream }) => once(stream, "close")));
  const [exitCode, exitSignal] = (await once(child, "exit")) as [number | null, string | null];
  const durationMs = Math.round(performance.now() - began);
  clearTimeout(deadline);
  signal?.removeEventListener("abort", interrupt);

  // Leftover processes could go on changing files. The wait is bounded, since a daemon that left the group may hold the
  // pipes open for ever.
  kill("SIGTERM");
  timers.push(setInterval(() => pipes.forEach(probeForEnd), 10));
  await Promise.race([closed, new Promise((giveUp) => timers.push(setTimeout(giveUp, GRACE)))]);
  kill("SIGKILL");
  for (const timer of timers) clearTimeout(timer);
  for (const { stream, receiver } of streams) {
    stream.destroy();
    receiver.end();
  }
  return { exitCode, signal: exitSignal, stoppedBy, durationMs };
}

async function start(program: string, launch: () => ChildProcess): Promise<ChildProcess> {
  try {
    const child = launch();
    await once(child, "spawn");
    return child;
  } catch (error) {
    const hint = "If it is a script, check that its #! line names a program that exists.";
    throw new VouchError("program_not_found", `${quoted(program)} could not be started (${systemCode(error)}).`, hint, {
      cause: error,
    });
  }
}
