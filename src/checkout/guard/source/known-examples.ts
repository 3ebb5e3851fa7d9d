// Holds the examples of one file. A large table has very many, so each is unpacked only when it is asked for.

import type { Example } from "./examples.ts";
import { memoized } from "./memoized.ts";
import { resultSpelling } from "./values.ts";

export interface KnownExample extends Example {
  /** Whether the tests had it before the change. */
  isOld: boolean;
  /** The text of its file, or "" for a fixture. */
  text: string;
}

/** A few flat arrays, which are read back from a cache in no time. */
export interface StoredExamples {
  /** Each example as JSON, one after another. */
  bytes: Buffer;
  /** Where each begins, and where the last one ends. */
  starts: Uint32Array;
  /** A hash of what each expects. */
  results: Int32Array;
  /** The rows of a table share one set. */
  calls: ReadonlySet<string>[];
}

export interface KnownExamples {
  all(): KnownExample[];
  /** Those whose expected value has this `resultSpelling`. */
  expecting(spelling: string): KnownExample[];
}

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

export function storeExamples(examples: readonly Example[], isOld: (example: Example) => boolean): StoredExamples {
  const calls: ReadonlySet<string>[] = [];
  const placeOf = memoized((names: ReadonlySet<string>) => calls.push(names) - 1);
  const texts = examples.map((one) => JSON.stringify({ ...one, calls: placeOf(one.calls), isOld: isOld(one) }));
  const starts = new Uint32Array(texts.length + 1);
  for (const [index, text] of texts.entries()) starts[index + 1] = (starts[index] as number) + Buffer.byteLength(text);
  const results = Int32Array.from(examples, ({ expected }) => hashOf(resultSpelling(expected)));
  return { bytes: Buffer.from(texts.join("")), starts, results, calls };
}

export function knownExamples({ bytes, starts, results, calls }: StoredExamples, text: string): KnownExamples {
  const exampleAt = memoized((index: number): KnownExample => {
    const stored = JSON.parse(bytes.toString("utf8", starts[index], starts[index + 1]));
    return { ...stored, calls: calls[stored.calls], text };
  });
  return {
    all: () => Array.from(results.keys(), exampleAt),
    expecting: memoized((spelling) => {
      const [hash, found] = [hashOf(spelling), [] as KnownExample[]];
      for (let index = results.indexOf(hash); index >= 0; index = results.indexOf(hash, index + 1))
        found.push(exampleAt(index));
      return found.filter(({ expected }) => resultSpelling(expected) === spelling);
    }),
  };
}
