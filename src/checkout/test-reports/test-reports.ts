// Reads which tests ran, and how they ended, from what a runner prints or writes.

import type { LineReader, LineSequence } from "../../ecosystems/interface/line-rules.ts";
import { Tally } from "../../ecosystems/interface/tally.ts";
import type { LoadedRunner } from "../../ecosystems/interface/test-runner.ts";
import { unique } from "../../util/text/text.ts";
import { JUnitReader } from "./junit.ts";
import { TapReader } from "./tap.ts";

/** How monorepo tools mark whose line it is: `pkg:test: `, `packages/a test: `, `[pkg] `, `[pkg]: `, `pkg | `. */
const PREFIX = /^(?:\[[^\]]{1,80}\]:?|[\w@./:-]{1,100}:|[\w@./-]{1,100} [\w:-]{1,40}:|[\w@./-]{1,80} +\|)(?: |$)/;

const MAX_STREAMS = 1000;
const TOO_MANY_PREFIXES = `its output has results under more than ${MAX_STREAMS} prefixes`;

/** The readers of the formats that depend on earlier lines, for one prefix. */
interface Stream {
  tap?: TapReader;
  xml?: JUnitReader;
}

interface OpenSequence extends LineSequence {
  /** By prefix. */
  readers: Map<string, (line: string) => void>;
}

/** Reads the results out of a test command's output, whichever runners it starts. */
export class OutputReader {
  readonly tally: Tally;
  readonly #runners: readonly LoadedRunner[];
  readonly #rules: { name: string; pattern: RegExp; read: LineReader }[];
  /** Matches any line that some rule reads, so that most output is rejected by one test. */
  readonly #anyRule: RegExp;
  readonly #sequences: OpenSequence[];
  readonly #streams = new Map<string, Stream>();

  constructor(runners: readonly LoadedRunner[], tally = new Tally()) {
    this.tally = tally;
    this.#runners = runners;
    this.#sequences = runners.flatMap(({ sequence }) => (sequence ? { ...sequence, readers: new Map() } : []));
    this.#rules = runners.flatMap(({ name, lines = [] }) => lines.map(([pattern, read]) => ({ name, pattern, read })));
    this.#anyRule = new RegExp(unique(this.#rules.map(({ pattern }) => pattern.source)).join("|"));
  }

  read(line: string): void {
    // Lines that arrive together keep their order.
    this.tally.now = Math.max(Date.now(), this.tally.now + 0.001);
    if (this.#readFrom("", line)) return;
    const prefix = PREFIX.exec(line)?.[0];
    if (prefix) this.#readFrom(prefix.trimEnd(), line.slice(prefix.length));
  }

  /** Returns whether the line was a runner's. */
  #readFrom(prefix: string, line: string): boolean {
    const stream = this.#streams.get(prefix);
    if (stream?.xml && !stream.xml.finished && stream.xml.write(`${line}\n`)) return true;
    // Runners print lines of the same form, and only what came before tells whose one is.
    const sequences = this.#sequences.filter(({ pattern }) => pattern.test(line));
    if (!stream?.tap?.isInDiagnostics) for (const sequence of sequences) this.#readInSequence(prefix, sequence, line);
    if (this.#anyRule.test(line) && !stream?.tap?.isInDiagnostics) {
      const rule = this.#rules.find(({ pattern }) => pattern.test(line));
      rule?.read(rule.pattern.exec(line) ?? [], this.tally, rule.name);
      return true;
    }
    if (sequences.length > 0) return false;
    if (/^(<\?xml [^>]*>)?<testsuites?[ >]/.test(line)) this.#beginXml(prefix, line);
    else if (stream?.tap || TapReader.OPENING.test(line))
      this.#streamOf(prefix, "tap", () => new TapReader(this.#runners, this.tally))?.read(line);
    return false;
  }

  #readInSequence(prefix: string, { readers, begin, isLoose }: OpenSequence, line: string): void {
    if (!readers.has(prefix)) {
      const isFull = readers.size >= MAX_STREAMS;
      if (isFull && !isLoose) return void this.tally.invalidate(TOO_MANY_PREFIXES);
      if (isFull) readers.delete(readers.keys().next().value ?? "");
      readers.set(prefix, begin(this.tally));
    }
    readers.get(prefix)?.(line);
  }

  #beginXml(prefix: string, line: string): void {
    const stream = this.#streams.get(prefix);
    if (stream) stream.xml = undefined;
    this.#streamOf(prefix, "xml", () => new JUnitReader(this.tally))?.write(line);
  }

  #streamOf<Format extends keyof Stream>(prefix: string, format: Format, make: () => Stream[Format]): Stream[Format] {
    const stream = this.#streams.get(prefix) ?? {};
    if (this.#streams.size >= MAX_STREAMS && !this.#streams.has(prefix)) {
      this.tally.invalidate(TOO_MANY_PREFIXES);
      return undefined;
    }
    this.#streams.set(prefix, stream);
    stream[format] ??= make();
    return stream[format];
  }

  end(): Tally {
    for (const { tap, xml } of this.#streams.values()) {
      tap?.end();
      xml?.end();
    }
    return this.tally;
  }
}
