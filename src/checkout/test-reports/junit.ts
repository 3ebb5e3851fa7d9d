import sax from "sax";
import type { NamedTest, Tally } from "../../ecosystems/interface/tally.ts";
import { unique } from "../../util/text/text.ts";

const MAX_DEPTH = 100;
const MAX_ATTRIBUTES = 100;

const isSuite = (tag: string) => tag === "testsuites" || tag === "testsuite";

/** Reads JUnit XML as a stream. The parser caps its buffers and knows only XML's five entities, so none is expanded. */
export class JUnitReader {
  readonly #parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  readonly #tally: Tally;
  readonly #format: string;
  #test: (NamedTest & { isTodo?: boolean }) | undefined;
  /** For each open suite, how many of the failures that it states its tests have not yet explained. */
  readonly #unexplained: number[] = [];
  #depth = 0;
  #attributes = 0;
  #broken = false;
  /** Whether the root element has closed. */
  finished = false;

  constructor(tally: Tally, format = "JUnit XML") {
    this.#format = format;
    this.#tally = tally;
    const parser = this.#parser;
    parser.onerror = (error) => {
      // Runners copy a test's colour codes into their reports as `&#27;`, which XML 1.0 does not allow.
      const { entity } = parser as sax.SAXParser & { entity: string };
      if (!/^#(\d+|x[\da-f]+)$/i.test(entity)) throw error;
      parser.resume();
    };
    parser.onattribute = () => {
      if (++this.#attributes > MAX_ATTRIBUTES) throw new Error(`too many attributes: over ${MAX_ATTRIBUTES}`);
    };
    parser.onopentag = (tag) => this.#open(tag as sax.Tag);
    parser.onclosetag = (name) => this.#close(name);
  }

  #open({ name, attributes }: sax.Tag): void {
    this.#attributes = 0;
    if (++this.#depth > MAX_DEPTH) throw new Error(`nested too deeply: over ${MAX_DEPTH} levels`);
    const test = this.#test;
    if (isSuite(name)) {
      this.#tally.count(this.#format, {});
      this.#unexplained.push(Number(attributes.failures ?? 0) + Number(attributes.errors ?? 0));
    } else if (name === "testcase") {
      const { classname, file, status = "", result } = attributes;
      const isSkipped = /^(skipped|disabled|notrun)$/.test(status) || result === "skipped";
      const whole = unique([classname, attributes.name]).filter(Boolean).join(" > ");
      this.#test = { name: whole, file, status: isSkipped ? "skipped" : status === "fail" ? "failed" : "passed" };
    } else if (!test) return;
    else if (name === "failure" || name === "error") test.status = "failed";
    else if (name === "flakyFailure" || name === "flakyError") test.retried = true;
    else if (name === "skipped" && attributes.type === "todo") test.isTodo = true;
    else if (name === "skipped" && test.status === "passed") test.status = "skipped";
  }

  #close(name: string): void {
    this.finished = --this.#depth === 0;
    if (isSuite(name) && (this.#unexplained.pop() ?? 0) > 0) this.#tally.failOutsideTests(this.#format);
    if (name !== "testcase" || !this.#test) return;
    const { isTodo, retried, file, ...test } = this.#test;
    this.#test = undefined;
    // Runners count a failed todo and a failure before a retry among a suite's failures, and neither fails the run.
    if (test.status === "failed" || retried)
      for (const at of this.#unexplained.keys()) (this.#unexplained[at] as number)--;
    const status = isTodo ? "skipped" : test.status;
    this.#tally.count(this.#format, { [status]: 1 });
    this.#tally.name(test.name, status, { file, retried });
  }

  /** Returns false once the document has turned out to be malformed. */
  write(text: string): boolean {
    try {
      if (!this.#broken) this.#parser.write(text);
    } catch (error) {
      this.#broken = true;
      this.#tally.invalidate(`its XML is malformed (${(error as Error).message.split("\n")[0]})`);
    }
    return !this.#broken;
  }

  end(): void {
    if (this.#test?.status === "failed" || this.#unexplained.some((count) => count > 0))
      this.#tally.failOutsideTests(this.#format);
    if (!this.finished) this.#tally.cutShort("its XML is cut short");
  }
}
