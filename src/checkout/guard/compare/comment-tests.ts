import type { SourceLine } from "../../../core/concern.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";
import { rust } from "../../../ecosystems/rust/language.ts";
import { differing, type Finding } from "./finding.ts";

/** Compares the tests that live in comments: doc tests, and the output of Go's examples. */
export function compareCommentTests(language: Language, before: SourceLine[], after: SourceLine[]): Finding[] {
  const [old = [], now = []] = [before, after].map((lines) =>
    (language.commentTests?.(lines.map(({ text }) => text)) ?? []).map((indices) => {
      const example = indices.map((index) => lines[index] as SourceLine);
      return { example, bare: example.map(({ text }) => text.replace(/^\s*\/\/[/!]?|[\s,]/g, "")) };
    }),
  );
  const contains = (whole: string[], part: string[]) =>
    whole.join("") === part.join("") || (language === rust && part.every((line) => whole.includes(line)));
  const unknown = now.filter(({ bare }) => !old.some((was) => contains(bare, was.bare)));
  return old
    .filter((was) => !now.some(({ bare }) => contains(bare, was.bare)))
    .map(({ example, bare }) => {
      const successor = unknown.find((is) => is.bare[0] === bare[0] && (language !== rust || is.bare[1] === bare[1]));
      return {
        message: "an example that runs as a test was changed or removed",
        ...differing(example, successor?.example ?? []),
      };
    });
}
