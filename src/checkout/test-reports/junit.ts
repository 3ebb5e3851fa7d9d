import sax from "sax";
import type { Tally, TestStatus } from "../../ecosystems/interface/tally.ts";

const MAX_DEPTH = 100;
const MAX_ATTRIBUTES = 100;

/** Reads JUnit XML as a stream. The parser caps its buffers and knows only XML's five entities, so none is expanded. */
export class JUnitReader {
  readonly #parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  readonly #tally: Tally;
  #test: { name: string; status: TestStatus } | undefined;
  #depth = 0;
  #attributes = 0;
  #broken = false;
  /** Whether the root element has closed. */
  finished = false;

  constructor(tally: Tally) {
    this.#tally = tally;
    const parser = this.#parser;
    parser.onerror = (error) => {
      throw error;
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
    if (name === "testsuites" || name === "testsuite") {
      this.#tally.count("JUnit XML", {});
      if (Number(attributes.failures) > 0 || Number(attributes.errors) > 0) this.#tally.failOutsideTests("JUnit XML");
    } else if (name === "testcase") {
      const status = /^(skipped|disabled|notrun)$/.test(attributes.status ?? "") ? "skipped" : "passed";
      this.#test = { name: [attributes.classname, attributes.name].filter(Boolean).join(" > "), status };
    } else if (this.#test && (name === "failure" || name === "error")) this.#test.status = "failed";
    else if (this.#test?.status === "passed" && name === "skipped") this.#test.status = "skipped";
  }

  #close(name: string): void {
    this.finished = --this.#depth === 0;
    if (name !== "testcase" || !this.#test) return;
    this.#tally.count("JUnit XML", { [this.#test.status]: 1 });
    this.#tally.name(this.#test.name, this.#test.status);
    this.#test = undefined;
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
    if (this.#test?.status === "failed") this.#tally.failOutsideTests("JUnit XML");
    if (!this.finished) this.#tally.invalidate("its XML is cut short");
  }
}
