// Runs in a worker with capped memory. Before each input it says which, so that one that never ends can be named.
import { parentPort, workerData } from "node:worker_threads";
import { VouchError } from "../../src/core/errors/errors.ts";
import { Rejection } from "../../src/doc-review/model-answers/model-answers.ts";
import { dice } from "../support/soak.ts";
import { PARSERS } from "./parsers.ts";

const { name, seed, folder, mutants, floods, known = [] } = workerData;
const { limit, samples, read, isFileReader } = PARSERS[name];
const { below, pick, chance } = dice(seed);

const ODD = [..."\0\n\r\t \"'`\\()[]{}<>*#-:,|é\u2028\ufeff", "\ud800", "😀", "9".repeat(400), "__proto__", "null"];

function pieceOf(text, at, longest) {
  return chance(0.3) ? pick(ODD) : text.slice(at, at + 1 + below(longest)) || " ";
}

function mutant() {
  let text = pick(samples);
  for (let edits = 1 + below(4); edits > 0; edits--) {
    const [at, other] = [below(text.length + 1), pick(samples)];
    const added = chance(0.3) ? "" : pieceOf(other, below(other.length), 20);
    text = text.slice(0, at) + added + (chance(0.05) ? "" : text.slice(at + below(8)));
  }
  return { text: text.slice(0, limit), shown: JSON.stringify(text.slice(0, 2000)) };
}

const VALUES = [
  "null",
  "true",
  "-1",
  "0",
  "0.5",
  "1e99",
  '""',
  '"x"',
  '"__proto__"',
  '"\\u0000"',
  '"\\ud800"',
  '"null"',
  '"{}"',
  '"[]"',
  "[]",
  "[null]",
  "[[]]",
  "{}",
  '{"toString":1}',
];

/** A value of JSON gives way to one of another type. That gets past the syntax, where most mutants end. */
function retyped() {
  const sample = pick(samples);
  const pattern = pick([/"(?:[^"\\\n]|\\.)*":?|\b(?:\d+|null|true|false)\b/g, /\[[^[\]]*\]|\{[^{}]*\}/g]);
  const values = [...sample.matchAll(pattern)].filter(([value]) => !value.endsWith(":"));
  if (values.length === 0) return mutant();
  const [{ 0: old, index }, value] = [pick(values), pick(VALUES)];
  const head = sample.slice(0, index);
  return {
    text: head + value + sample.slice(index + old.length),
    shown: JSON.stringify({ after: head.slice(-200), value }),
  };
}

/** A short piece, repeated up to the limit: what makes a pattern backtrack, or a recursion run out of stack. */
function flood() {
  const sample = pick(samples);
  const at = below(sample.length);
  const piece = pieceOf(sample, at, pick([1, 3, 16]));
  const [head, tail] = [sample.slice(0, at), chance(0.7) ? sample.slice(at) : ""];
  const times = Math.max(1, Math.floor((limit - sample.length) / piece.length));
  const shown = JSON.stringify({ after: head.slice(-40), piece, times, before: tail.slice(0, 40) });
  return { text: head + piece.repeat(times) + tail, shown };
}

function* inputs() {
  for (const text of known) yield { text, shown: JSON.stringify(text.slice(0, 40)) };
  for (let index = 0; index < mutants; index++) yield isFileReader && chance(0.6) ? retyped() : mutant();
  for (let index = 0; index < floods; index++) yield flood();
}

async function fuzz() {
  let accepted = 0;
  for (const { text, shown } of inputs()) {
    parentPort.postMessage({ trying: shown });
    try {
      await (isFileReader ? read(text, folder) : read(text));
      accepted++;
    } catch (error) {
      if (!(error instanceof Rejection || (error instanceof VouchError && error.hint))) throw error;
    }
  }
  parentPort.postMessage({ accepted });
}

fuzz();
