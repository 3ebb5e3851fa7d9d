import type { SourceLine } from "../../../core/verdict/concern.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";

import { differingLines, type GuardFinding } from "./finding.ts";

/** Compares the tests that live in comments, such as doc tests. */
export function compareCommentTests(
  { commentTests }: Language,
  before: SourceLine[],
  after: SourceLine[],
): GuardFinding[] {
  if (!commentTests) return [];
  const { find, mayGrow, openingLines } = commentTests;
  const [old = [], now = []] = [before, after].map((lines) =>
    find(lines.map(({ text }) => text)).map((indices) => {
      const example = indices.map((index) => lines[index] as SourceLine);
      return { example, bare: example.map(({ text }) => text.replace(/^\s*\/\/[/!]?|[\s,]/g, "")) };
    }),
  );
  const contains = (whole: string[], part: string[]) =>
    whole.join("") === part.join("") || (mayGrow && part.every((line) => whole.includes(line)));
  const openingOf = (lines: string[]) => lines.slice(0, openingLines).join("\n");
  const unknown = now.filter(({ bare }) => !old.some((was) => contains(bare, was.bare)));
  const textsOf = (lines: SourceLine[]) => lines.map(({ text }) => text);
  const marked = (commentTests.switchedOff?.(textsOf(before), textsOf(after)) ?? []).map(([was, is]) => ({
    message: "an example that ran as a test is now skipped or may fail",
    removed: before.slice(was, was + 2),
    added: after.slice(is, is + 2),
  }));
  return old
    .filter((was) => !now.some(({ bare }) => contains(bare, was.bare)))
    .map(({ example, bare }) => {
      const successor = unknown.find((is) => openingOf(is.bare) === openingOf(bare));
      return {
        message: "an example that runs as a test was changed or removed",
        ...differingLines(example, successor?.example ?? []),
      };
    })
    .concat(marked);
}
