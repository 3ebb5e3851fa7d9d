import { Tally } from "../../ecosystems/interface/tally.ts";
import { JUnitReader } from "./junit.ts";
import { GoPackages, RUNNER_LINE, readRunnerLine } from "./runners.ts";
import { TapReader } from "./tap.ts";

/** How monorepo tools mark whose line it is: `pkg:test: `, `packages/a test: `, `[pkg] `, `[pkg]: `, `pkg | `. */
const PREFIX = /^(?:\[[^\]]{1,80}\]:?|[\w@./:-]{1,100}:|[\w@./-]{1,100} [\w:-]{1,40}:|[\w@./-]{1,80} +\|)(?: |$)/;

const MAX_STREAMS = 1000;

/** The formats that need to remember earlier lines, for one prefix. */
interface Stream {
  tap?: TapReader;
  xml?: JUnitReader;
  go?: GoPackages;
}

/** Reads the results out of a test command's output, whichever runners it starts. */
export class OutputReader {
  readonly tally: Tally;
  readonly #streams = new Map<string, Stream>();

  constructor(tally = new Tally()) {
    this.tally = tally;
  }

  read(line: string): void {
    if (this.#readFrom("", line)) return;
    const prefix = PREFIX.exec(line)?.[0];
    if (prefix) this.#readFrom(prefix.trimEnd(), line.slice(prefix.length));
  }

  /** Returns whether the line was a runner's. */
  #readFrom(prefix: string, line: string): boolean {
    const stream = this.#streams.get(prefix);
    if (stream?.xml && !stream.xml.finished && stream.xml.write(`${line}\n`)) return true;
    if (RUNNER_LINE.test(line) && !stream?.tap?.isInDiagnostics) {
      readRunnerLine(line, this.tally);
      return true;
    }
    if (GoPackages.LINE.test(line)) this.#streamOf(prefix, "go", () => new GoPackages())?.read(line, this.tally);
    else if (/^(<\?xml [^>]*>)?<testsuites?[ >]/.test(line)) this.#beginXml(prefix, line);
    else if (stream?.tap || TapReader.OPENING.test(line))
      this.#streamOf(prefix, "tap", () => new TapReader(this.tally))?.read(line);
    return false;
  }

  #beginXml(prefix: string, line: string): void {
    const stream = this.#streams.get(prefix);
    if (stream) stream.xml = undefined;
    this.#streamOf(prefix, "xml", () => new JUnitReader(this.tally))?.write(line);
  }

  #streamOf<Format extends keyof Stream>(prefix: string, format: Format, make: () => Stream[Format]): Stream[Format] {
    const stream = this.#streams.get(prefix) ?? {};
    if (this.#streams.size >= MAX_STREAMS && !this.#streams.has(prefix)) {
      this.tally.flaw(`its output has results under more than ${MAX_STREAMS} prefixes`);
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
