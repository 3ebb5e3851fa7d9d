import { SECOND } from "../../core/input/duration.ts";
import { secretMask } from "../../system/environment/secrets.ts";
import { LineSplitter } from "../../system/process/line-splitter.ts";
import { cannotStart, runProcess } from "../../system/process/process.ts";
import { clip } from "../../util/text/text.ts";
import type { SupportedRun } from "./run-support.ts";

const TIMEOUT = 10 * SECOND;
const VERSION_LENGTH = 100;

/** Asks the project's tools for their versions. One that is not installed, or does not answer, is left out. */
export async function toolchainOf(
  { place, supports }: SupportedRun,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  async function versionOf(argv: string[]): Promise<string[]> {
    let first: string | undefined;
    const keep = (line: string) => {
      if (/\d\.\d/.test(line)) first ??= line.trim().replace(/^v?(?=\d)/, `${argv[0]} `);
    };
    try {
      const sink = () => new LineSplitter(secretMask(place.env), keep);
      const { exitCode } = await runProcess(
        { argv, cwd: place.cwd, env: place.env },
        { timeoutMs: TIMEOUT, signal, sink },
      );
      return exitCode === 0 && first ? [clip(first, VERSION_LENGTH)] : [];
    } catch (error) {
      if (cannotStart(error)) return [];
      throw error;
    }
  }
  return (await Promise.all(supports.flatMap(({ toolchain }) => toolchain?.(place) ?? []).map(versionOf))).flat();
}
