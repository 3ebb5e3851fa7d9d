// Keeps what was worked out from a large file, so that the next run need not parse it again.

import type { Entry } from "./result-cache.ts";

/** A shorter text is parsed in well under a tenth of a second. */
const LARGE = 50_000;

/** All that a result depends on, apart from the build. */
export interface Question {
  /** What is asked, and of which paths. It must survive `JSON.stringify`. */
  about: readonly unknown[];
  texts: readonly string[];
}

/** The result must be plain data. `holds` checks whatever else an earlier one rested on. */
export async function remembered<Result>(
  question: Question,
  compute: () => Promise<Result>,
  holds: (earlier: Result) => boolean = () => true,
): Promise<Result> {
  const isLarge = question.texts.some(({ length }) => length > LARGE);
  const entry: Entry<Result> | undefined = isLarge
    ? (await import("./result-cache.ts")).entryFor(question.about, question.texts)
    : undefined;
  const earlier = entry?.read();
  if (earlier !== undefined && holds(earlier)) return earlier;
  const result = await compute();
  entry?.write(result);
  return result;
}
