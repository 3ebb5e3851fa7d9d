import { type LineReader, type LineRule, type LineSequence, runStart } from "../interface/line-rules.ts";
import type { Extract, WatchedFile } from "../interface/watched-files.ts";

const totals: LineReader = ([, all = 0, details = ""], tally, runner) => {
  const countOf = (word: string) => Number(new RegExp(`, ${word}: (\\d{1,9})`).exec(details)?.[1] ?? 0);
  const [failed, skipped] = [countOf("Failures") + countOf("Errors"), countOf("Skipped") + countOf("Incomplete")];
  tally.count(runner, { passed: Math.max(0, Number(all) - failed - skipped), failed, skipped });
  tally.end(runner);
};

export const lines: LineRule[] = [
  [/^PHPUnit \d+\.\d\S* (?:#\w+ )?by Sebastian Bergmann and contributors\./, runStart],
  [/^OK \((\d{1,9}) tests?, \d+ assertions?\)$/, totals],
  [/^Tests: (\d{1,9}), Assertions: \d+((?:, [A-Za-z ]+: \d+)*)\.$/, totals],
  [/^No tests executed!$/, totals],
];

/** Lists of failed, skipped and risky tests have the same form, so only their headings tell them apart. */
export const sequence: LineSequence = {
  pattern: /^There (?:was|were) \d+ [\w ]+:$|^\d+ tests? triggered \d+ [\w ]+:$|^\d+\) [\w\\]+::\w+/,
  begin(tally) {
    let heading = "";
    return (line) => {
      const name = /^\d+\) (\S+(?: with data set (?:#\d+|".*?"(?= \(|$)))?)/.exec(line)?.[1];
      if (!name) heading = line;
      else if (/^There \w+ \d+ (failure|error)/.test(heading)) tally.name(name, "failed");
      else if (/\d (skipped|incomplete)/.test(heading)) tally.name(name, "skipped");
    };
  },
};

const COSMETIC_ATTRIBUTE =
  /^(xmlns|xsi:|colors|columns|verbose|testdox|stderr|cache|display|stopOn|executionOrder|resolveDependencies|reverseDefectList|shortenArrays)/;
const COSMETIC_ELEMENT = /^(coverage|source|filter|logging)$/;

const decidingSettings: Extract = async (text) => {
  const root = (await import("../interface/xml.ts")).parseXml(text);
  if (!root) return text;
  const attributes = Object.entries(root.attributes).filter(([name]) => !COSMETIC_ATTRIBUTE.test(name));
  const children = root.children.filter(({ name }) => !COSMETIC_ELEMENT.test(name));
  return { phpunit: Object.fromEntries(attributes), children };
};

export const settings: WatchedFile[] = [
  { path: /(^|\/)phpunit(\.xml(\.dist)?|\.dist\.xml)$/, extract: decidingSettings },
];
