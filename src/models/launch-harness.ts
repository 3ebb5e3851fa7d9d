import { randomUUID } from "node:crypto";
import { lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { VouchError } from "../core/errors/errors.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Usage } from "../core/model-call/spend.ts";
import { HARNESSES, HOOKED_HARNESSES, type HookedHarness, withoutHarnessVariables } from "../harnesses/index.ts";
import type { HarnessResult, Permissions } from "../harnesses/interface/headless.ts";
import type { Environment } from "../system/environment/environment.ts";
import { secretMask } from "../system/environment/secrets.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { isConfined, temporaryFolder } from "../system/process/confinement.ts";
import { runProcess, type Sink } from "../system/process/process.ts";
import { stopIfKilled } from "../system/process/watchdog.ts";
import { wasKilled } from "./question.ts";

export interface Launch extends Omit<Permissions, "isConfined"> {
  harness: HookedHarness;
  prompt: string;
  cwd: string;
  env: Environment;
  /** The token for the agent's own calls, where it needs one in its environment. */
  token?: string | undefined;
  model: string | undefined;
  /** More arguments, from the user's own command line. */
  args: readonly string[];
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

export type Launched = (HarnessResult | { outcome: "timeout" | "interruption"; text: "" }) & {
  usage: Usage;
  was_killed: boolean;
};

export const isInstalled = (harness: HookedHarness, env: Environment): boolean =>
  which.sync(HARNESSES[harness].program, { path: env.PATH, nothrow: true }) !== null;

/** The named harness, or else the first that is installed. */
export function findHarness(named: HookedHarness | undefined, env: Environment): HookedHarness {
  const wanted = named ? [named] : HOOKED_HARNESSES;
  const found = wanted.find((harness) => isInstalled(harness, env));
  if (found) return found;
  throw new VouchError(
    "program_not_found",
    `${wanted.map((harness) => HARNESSES[harness].program).join(" or ")} was not found.`,
    "Install it, or add it to PATH.",
  );
}

/** Runs a harness to its end. Nothing that it started in its process group outlives the call, or Vouch. */
export async function launchHarness({
  harness,
  prompt,
  cwd,
  env,
  token,
  model,
  args,
  timeoutMs,
  signal,
  ...permissions
}: Launch): Promise<Launched> {
  const { program, loadHeadless } = HARNESSES[harness];
  const { headless } = await loadHeadless();
  const { temporaryVariable, usageFlag } = headless;
  const usageFile = join(temporaryFolder(), `vouch-usage-${randomUUID()}`);
  const argv = [
    program,
    ...headless.args({ ...permissions, isConfined: isConfined() }, env),
    ...(usageFlag ? [usageFlag, usageFile] : []),
    ...(model === undefined ? [] : ["--model", model]),
    ...args,
  ];
  const tails: Tail[] = [];
  const sink = () => tails[tails.push(new Tail()) - 1] as Tail;
  const temporary = isConfined() && temporaryVariable && { [temporaryVariable]: temporaryFolder() };
  const watchdog = stopIfKilled([]);
  const { exitCode, stoppedBy } = await runProcess(
    { argv, cwd, env: { ...withoutHarnessVariables(env), ...temporary }, token, input: prompt },
    { timeoutMs, signal, sink, onStart: watchdog.follow },
  ).finally(watchdog.callOff);
  const [stdout = "", stderr = ""] = tails.map(String);
  const printed = { status: exitCode, stdout, stderr, usageReport: usageFlag && takeReport(usageFile) };
  const spent = { usage: headless.usage(printed), was_killed: wasKilled(exitCode) };
  if (stoppedBy) return { outcome: stoppedBy, text: "", ...spent };
  const { outcome, text } = headless.result(printed);
  return { outcome, text: secretMask(env, cwd).mask(text).replaceAll("\0", "").toWellFormed().trim(), ...spent };
}

/** The agent could have put anything there, such as a pipe that never ends. */
function takeReport(file: string): string | undefined {
  const text = unlessDiskFails(() => {
    const stats = lstatSync(file);
    return stats.isFile() && stats.size <= LIMITS.harnessOutputBytes ? readFileSync(file, "utf8") : undefined;
  });
  unlessDiskFails(() => rmSync(file, { force: true }));
  return text;
}

/** The end of a stream, in bounded memory. */
class Tail implements Sink {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  write(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    while (this.#bytes > LIMITS.harnessOutputBytes) this.#bytes -= this.#chunks.shift()?.length ?? 0;
  }

  end(): void {}

  toString(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
