import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../core/input/limits.ts";
import { HARNESSES, type HookedHarness, withoutHarnessVariables } from "../harnesses/index.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { temporaryFolder } from "../system/process/confinement.ts";
import { runProcess } from "../system/process/process.ts";
import type { HarnessProfile } from "./profile-schema.ts";
import { type AskOptions, type Attempt, type Question, wasKilled } from "./question.ts";

const outputIn = (folder: string) => ({ stdout: join(folder, "stdout"), stderr: join(folder, "stderr") });

const usageIn = (folder: string) => join(folder, "usage");

/**
 * Puts a question to a harness. It starts in an empty folder and without its tools, so it changes nothing, reads only
 * the question, and finds none of a repository's settings, which could send its key elsewhere.
 */
export async function askHarness(
  { harness, model, effort, args, timeout_ms }: HarnessProfile,
  { system, prompt }: Question,
  { env, signal, onStart, ...options }: AskOptions,
): Promise<Attempt> {
  const cwd = mkdtempSync(join(temporaryFolder(), "vouch-ask-"));
  try {
    const folder = options.folder?.() ?? cwd;
    mkdirSync(folder, { recursive: true });
    const { program, loadHeadless } = HARNESSES[harness];
    const { headless } = await loadHeadless();
    const { files = {}, ...consulting } = headless.consult(effort, env);
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    const metering = headless.usageFlag ? [headless.usageFlag, usageIn(folder)] : [];
    const { exitCode, stoppedBy } = await runProcess(
      {
        argv: [program, ...consulting.args, ...metering, ...(model === undefined ? [] : ["--model", model]), ...args],
        cwd,
        env: { ...withoutHarnessVariables(env), ...consulting.env },
        input: `${system}\n\n${prompt}`,
        output: outputIn(folder),
      },
      { timeoutMs: timeout_ms, signal, onStart },
    );
    const attempt = await readAttempt(harness, folder, exitCode);
    if (attempt.outcome === "answered") return attempt;
    if (!stoppedBy) return wasKilled(exitCode) ? { ...attempt, was_killed: true } : attempt;
    return { ...attempt, outcome: stoppedBy === "timeout" ? "timeout" : "interrupted", text: "" };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** What a launch left in its folder. `status` is null where nobody saw it end. */
export async function readAttempt(harness: HookedHarness, folder: string, status: number | null): Promise<Attempt> {
  const { headless } = await HARNESSES[harness].loadHeadless();
  const isTooLong = (path: string) => (unlessDiskFails(() => statSync(path).size) ?? 0) > LIMITS.harnessOutputBytes;
  const read = (path: string) => (isTooLong(path) ? "" : (unlessDiskFails(() => readFileSync(path, "utf8")) ?? ""));
  const { stdout, stderr } = outputIn(folder);
  const printed = { status, stdout: read(stdout), stderr: read(stderr), usageReport: read(usageIn(folder)) };
  const usage = headless.usage(printed);
  if (isTooLong(stdout)) return { outcome: "truncated", text: "", usage };
  const { outcome, text, cut } = headless.result(printed);
  return { outcome: cut ?? (outcome === "finished" ? "answered" : outcome), text, usage };
}
