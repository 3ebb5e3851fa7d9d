// Parses a file that is mostly tables without most of their rows, since the parser's time and memory go by the node.
//
// A row is left out only if it is one line of plain data, and an earlier row differs from it in nothing but its numbers
// and strings. So the tree still has every name and every form of code, on the same lines. A string that no file can
// guess stands in for each run of such rows, so that a run cannot move or go unnoticed.

import { randomUUID } from "node:crypto";
import type { Language } from "../../../ecosystems/interface/language.ts";
import { descendants, parse, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { isLarge } from "../remembered/remembered.ts";
import { hunksBetween, linesIn } from "./edited-tree.ts";

const SHORTEST_RUN = 10;
/** If more of a text is left, too little is saved to make up for the times when the whole must be parsed after all. */
const LARGEST_SHARE = 1 / 4;

const markPrefix = once(randomUUID);

export const standsForRows = ({ type, text }: Syntax): boolean => type === "string" && text.startsWith(markPrefix());

/** A string with no code in it. */
const STRING = /(["'])(?:(?!\1|[$#]\{|\{\$)[^\\\r\n]|\\.)*\1/g;
const NUMBER = /\b(?:0x[\da-fA-F]+|\d+(?:\.\d+)?)\b/g;
const LONGEST_ROW = 1000;

/** In a shape, `""` is any string and `0` any number. */
const VALUE = String.raw`(?:""|-?\w+)`;
const ITEM = String.raw`${VALUE}(?:\s*:\s*${VALUE})?`;
const ITEMS = String.raw`\s*(?:${ITEM}\s*(?:,\s*${ITEM}\s*)*(?:,\s*)?)?`;
const COLLECTION = new RegExp(String.raw`\[${ITEMS}\]|\(${ITEMS}\)|\{${ITEMS}\}`, "g");
const ROW = new RegExp(String.raw`^\s*${VALUE},\s*$`);

const shapeOf = (line: string) => line.replace(STRING, '""').replace(NUMBER, "0");

/** Folds collections from the inside out. A call, an operator or a comment keeps the line from becoming one value. */
function isRow(shape: string): boolean {
  const folded = shape.replace(COLLECTION, '""');
  return folded === shape ? ROW.test(shape) : isRow(folded);
}

/** Returns the text of the lines, with a mark for each run of rows. The marks are added to `marks`. */
function withoutRows(lines: readonly string[], marks: Set<string>): string {
  const kept: string[] = [];
  const shapes = new Set<string>();
  let run: string[] = [];
  const endRun = () => {
    if (run.length >= SHORTEST_RUN) {
      const mark = `${markPrefix()} ${marks.size}`;
      marks.add(mark);
      kept.push(`"${mark}",${"\n".repeat(run.length)}`);
    } else kept.push(...run);
    run = [];
  };
  for (const line of lines) {
    const shape = line.length <= LONGEST_ROW && /,\s*\n/.test(line) ? shapeOf(line) : "";
    if (shapes.has(shape)) {
      run.push(line);
      continue;
    }
    endRun();
    kept.push(line);
    if (isRow(shape)) shapes.add(shape);
    else shapes.clear();
  }
  endRun();
  return kept.join("");
}

const savesEnough = (short: string, whole: string) => short.length <= whole.length * LARGEST_SHARE;

/** Only the parser can tell that the lines were rows, and no part of a comment, a long string or a call. */
async function parseShort({ grammar, collections }: Language, text: string, marks: ReadonlySet<string>) {
  const tree = await parse(grammar, text);
  const missing = new Set(marks);
  for (const node of descendants(tree)) {
    if (node.type === "ERROR") return undefined;
    const own = node.children.filter(standsForRows);
    if (own.length > 0 && collections.rowsOf(node, "□")) for (const { text } of own) missing.delete(text);
  }
  return missing.size === 0 ? tree : undefined;
}

/** A tree for questions that the values in a table have no part in, such as which tests a file declares. */
export async function parseOutline(language: Language, text: string): Promise<Syntax> {
  const marks = new Set<string>();
  const short = isLarge(text) ? withoutRows(linesIn(text), marks) : text;
  return (savesEnough(short, text) && (await parseShort(language, short, marks))) || parse(language.grammar, text);
}

/** Two versions without the rows that they share, or undefined if that saves little. */
export async function parseShortened(
  language: Language,
  before: string,
  after: string,
): Promise<[Syntax, Syntax] | undefined> {
  if (!isLarge(before) || !savesEnough(withoutRows(linesIn(before), new Set()), before)) return undefined;
  const hunks = hunksBetween(before, after);
  if (!hunks) return undefined;
  const marks = new Set<string>();
  let [old, now] = ["", ""];
  for (const { added, removed, value } of hunks) {
    const text = added || removed ? value.join("") : withoutRows(value, marks);
    if (!added) old += text;
    if (!removed) now += text;
  }
  const oldTree = await parseShort(language, old, marks);
  const newTree = oldTree && (await parseShort(language, now, marks));
  return oldTree && newTree && [oldTree, newTree];
}
