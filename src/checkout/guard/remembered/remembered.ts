// Keeps what was worked out from a large file, so that the next run need not parse it again.

import type { Entry } from "./result-cache.ts";

/** A shorter text is parsed in well under a tenth of a second. */
export const isLarge = (text: string): boolean => text.length > 50_000;

/** The user's cache folder. Without one, nothing is remembered. */
export type CacheFolder = string | undefined;

/** All that a result depends on, apart from the build. */
export interface Question {
  /** What is asked, and of which paths. It must survive `JSON.stringify`. */
  about: readonly unknown[];
  texts: readonly string[];
}

/** The result must be plain data. `holds` checks whatever else an earlier one rested on. */
export async function remembered<Result>(
  cache: CacheFolder,
  { about, texts }: Question,
  compute: () => Promise<Result>,
  holds: (earlier: Result) => boolean = () => true,
): Promise<Result> {
  const entry: Entry<Result> | undefined =
    cache && texts.some(isLarge) ? (await import("./result-cache.ts")).entryFor(cache, about, texts) : undefined;
  const earlier = entry?.read();
  if (earlier !== undefined && holds(earlier)) return earlier;
  const result = await compute();
  entry?.write(result);
  return result;
}
