import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { systemCode } from "../../core/errors/errors.ts";
import { decoderFor } from "../../core/input/decode.ts";
import { loadRunners, neverSearched } from "../../ecosystems/index.ts";
import { Tally } from "../../ecosystems/interface/tally.ts";
import type { SecretMask } from "../../system/environment/secrets.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { LineSplitter } from "../../system/process/line-splitter.ts";
import { JUnitReader } from "./junit.ts";
import { OutputReader } from "./test-reports.ts";

/** A check's report files. It reads only those that this run wrote, and not those that an earlier run left. */
export class ReportFiles {
  readonly #root: string;
  readonly #globs: string[];
  readonly #before: Map<string, bigint | undefined>;

  /** Construct it before the run. After the run, pass the time at which that began. */
  constructor(root: string, globs: string[], beganAt?: number) {
    this.#root = root;
    this.#globs = globs;
    const isOfRun = (stamp = 0n) => {
      const written = Number(stamp / 1_000_000n);
      return beganAt !== undefined && written >= beganAt && written <= Date.now();
    };
    this.#before = new Map([...this.#stamps()].filter(([, stamp]) => !isOfRun(stamp)));
  }

  #stamps(): Map<string, bigint | undefined> {
    const paths = findReports(this.#root, this.#globs);
    const stampOf = (path: string) =>
      unlessDiskFails(() => statSync(join(this.#root, path), { bigint: true }))?.mtimeNs;
    return new Map(paths.map((path) => [path, stampOf(path)]));
  }

  written(): string[] {
    return [...this.#stamps()].filter(([path, stamp]) => this.#before.get(path) !== stamp).map(([path]) => path);
  }

  async read(secrets: SecretMask): Promise<Tally> {
    const tally = new Tally(secrets.mask);
    const written = this.written();
    if (written.length === 0) tally.invalidate(`this run wrote no report at ${this.#globs.join(", ")}`);
    for (const path of written) {
      await readReport(join(this.#root, path), tally, secrets).catch((error: unknown) =>
        tally.invalidate(`${path} cannot be read (${systemCode(error)})`),
      );
    }
    if (!tally.counts()) tally.invalidate("its report holds no test results");
    return tally;
  }
}

/** Reads JUnit XML, or else any format that is understood in a runner's output, such as TAP. */
export async function readReport(path: string, tally: Tally, secrets: SecretMask, format?: string): Promise<void> {
  const output = new OutputReader(await loadRunners(), tally);
  const lines = new LineSplitter(secrets, (_, unmasked) => output.read(unmasked));
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let xml: JUnitReader | undefined;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    const isFirst = decoder === undefined;
    decoder ??= decoderFor(chunk, { fatal: false });
    const text = decoder.decode(chunk, { stream: true });
    if (isFirst && /^\s*</.test(text)) xml = new JUnitReader(tally, format);
    if (!xml) lines.write(Buffer.from(text));
    else if (!xml.write(text)) break;
  }
  xml?.end();
  lines.end();
  output.end();
}

export function findReports(root: string, globs: readonly string[]): string[] {
  const ignore = [...neverSearched(), ".git"].map((folder) => `**/${folder}/**`);
  return globSync(globs, { cwd: root, dot: true, ignore }).sort();
}
