import which from "which";
import { VouchError } from "../core/errors/errors.ts";
import { LIMITS } from "../core/input/limits.ts";
import { HARNESSES, HOOKED_HARNESSES, type HookedHarness, withoutHarnessVariables } from "../harnesses/index.ts";
import type { HarnessResult, Permissions } from "../harnesses/interface/headless.ts";
import type { Environment } from "../system/environment/environment.ts";
import { secretMask } from "../system/environment/secrets.ts";
import { runProcess, type Sink } from "../system/process/process.ts";

export interface Launch extends Permissions {
  harness: HookedHarness;
  prompt: string;
  cwd: string;
  env: Environment;
  model: string | undefined;
  /** More arguments, from the user's own command line. */
  args: readonly string[];
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

export type Launched = HarnessResult | { outcome: "timeout" | "interruption"; text: "" };

export const isInstalled = (harness: HookedHarness, env: Environment): boolean =>
  which.sync(HARNESSES[harness].program, { path: env.PATH ?? env.Path, nothrow: true }) !== null;

/** The named harness, or else the first that is installed. */
export function findHarness(named: HookedHarness | undefined, env: Environment): HookedHarness {
  const wanted = named ? [named] : HOOKED_HARNESSES;
  const found = wanted.find((harness) => isInstalled(harness, env));
  if (found) return found;
  throw new VouchError("program_not_found", `${wanted.join(" or ")} was not found.`, "Install it, or add it to PATH.");
}

/** Runs a harness to its end. Nothing that it started in its process group outlives the call. */
export async function launchHarness({
  harness,
  prompt,
  cwd,
  env,
  model,
  args,
  timeoutMs,
  signal,
  ...permissions
}: Launch): Promise<Launched> {
  const { program, loadHeadless } = HARNESSES[harness];
  const { headless } = await loadHeadless();
  const argv = [program, ...headless.args(permissions), ...(model === undefined ? [] : ["--model", model]), ...args];
  const tails: Tail[] = [];
  const sink = () => tails[tails.push(new Tail()) - 1] as Tail;
  const { exitCode, stoppedBy } = await runProcess(
    { argv, cwd, env: withoutHarnessVariables(env), input: prompt },
    { timeoutMs, signal, sink },
  );
  if (stoppedBy) return { outcome: stoppedBy, text: "" };
  const [stdout = "", stderr = ""] = tails.map(String);
  const { outcome, text } = headless.result({ status: exitCode, stdout, stderr });
  return { outcome, text: secretMask(env, cwd).mask(text).replaceAll("\0", "").toWellFormed().trim() };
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
