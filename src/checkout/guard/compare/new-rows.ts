// Decides whether a table has only gained rows, none of which takes the place of an old one.

import type { Row } from "../../../ecosystems/interface/collections.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";
import type { Syntax } from "../../../ecosystems/interface/syntax.ts";
import { standsForRows } from "./shortened.ts";

export function onlyGainsRows(before: readonly Row[], after: readonly Row[], language: Language): boolean {
  const [oldForms, newForms] = [before, after].map((rows) => new Set(rows.map(({ node }) => node.form)));
  if (before.some(({ node }) => !newForms?.has(node.form))) return false;
  const isNew = ({ node }: Row) => !oldForms?.has(node.form);
  if (after.some((row) => isNew(row) && language.exits.test(row.node.code))) return false;
  if (!after.some(({ key }) => key) && !after.some(({ isSpread }) => isSpread)) return true;
  // A new row could have the key of one that was left out.
  if (after.some(({ node }) => standsForRows(node))) return false;

  const keys = before.flatMap(({ key }) => key ?? []);
  const valuesOf = (key: Syntax) => keyValues(key, language.collections.coercesKeys === true);
  const taken = new Set(keys.flatMap(valuesOf));
  const shapes = new Set(keys.map(shapeOf));
  const firstSpread = after.findIndex(({ isSpread }) => isSpread);
  const hasPositions = before.some(({ key, isSpread }) => !key && !isSpread);
  const mayReplace = ({ key, isSpread }: Row, index: number) => {
    if (!key) return isSpread && (keys.length > 0 || !hasPositions);
    if (valuesOf(key).some((value) => taken.has(value)) || (firstSpread >= 0 && firstSpread < index)) return true;
    // A key that is computed in a way of its own could be any of the others.
    if (shapeOf(key) !== LITERAL) return before.length > 0 && !shapes.has(shapeOf(key));
    return hasPositions && Number.isInteger(Number(key.text));
  };
  if (after.some((row, index) => isNew(row) && mayReplace(row, index))) return false;

  // Where old rows may share a key, their order decides which of them counts.
  const order = (rows: readonly Row[]) => rows.map(({ node }) => node.form).join();
  const mayShareKeys =
    keys.length > 0 && (firstSpread >= 0 || new Set(keys.map(({ form }) => form)).size < keys.length);
  return !mayShareKeys || order(before) === order(after.filter((row) => !isNew(row)));
}

const LITERAL = "literal";
const CONSTANT = /^(true|false|null|nil|none|undefined)$/i;

const isText = ({ type, text }: Syntax) => /^string$|_symbol$/.test(type) && !/[$#]\{|^f\w*:.*\{|\{\$/.test(text);

function shapeOf(key: Syntax): string {
  const isLiteral = isText(key) || CONSTANT.test(key.code) || /^(-?\d[\w.]*|'.*')$/.test(key.code);
  if (isLiteral || (/^tuple/.test(key.type) && key.children.every((part) => shapeOf(part) === LITERAL))) return LITERAL;
  return /^[\w$.:]+$/.test(key.code) ? "name" : key.code.replace(/\d+/g, "0");
}

/** The values that a key may have, so that two spellings of one key are seen to be the same. */
function keyValues(key: Syntax, coerces: boolean): string[] {
  if (isText(key)) return [`text ${unescaped(key.type === "string" ? key.text : key.text.replace(/^:/, ""))}`];
  const truth = ["false", "true"].indexOf(key.code.toLowerCase());
  const number = truth >= 0 ? truth : Number(key.code.replaceAll("_", "") || Number.NaN);
  const values = Number.isNaN(number) ? [key.form] : [`number ${number}`];
  return coerces && shapeOf(key) === LITERAL ? [...values, `text ${key.code}`, `text ${number}`] : values;
}

const unescaped = (text: string) =>
  text.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\})/gi, (_, byte, unit, point) =>
    String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16)),
  );
