import { type JSONPath, visit } from "jsonc-parser";
import type { Json } from "../../util/json/json.ts";
import { pointerLabel, toPointer } from "../../util/json/pointer.ts";
import { clip } from "../../util/text/text.ts";
import { messageOf, VouchError } from "../errors/errors.ts";
import { LIMITS } from "./limits.ts";
import { syntaxHint } from "./syntax-hints.ts";

/** A place where `JSON.parse` gives something else than the text says. */
export interface Loss {
  pointer: string;
  complaint: string;
  hint: string;
}

/** "1.50e3" and "1500" alike: the digits that matter, and their power of ten. */
function magnitudeOf(literal: string): string {
  const [, whole = "", fraction = "", exponent = "0"] = /^-?(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(literal) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits === "" ? "0" : `${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

const TOO_DEEP: Loss = {
  pointer: "",
  complaint: `is nested deeper than the limit of ${LIMITS.jsonDepth}`,
  hint: "Flatten it.",
};

/** The duplicate keys, inexact numbers and excessive nesting in a text that is known to be JSON. */
export function lossesIn(text: string): Loss[] {
  const losses: Loss[] = [];
  const lose = (path: JSONPath, complaint: (place: string) => string, hint = "Write it as a string.") => {
    const pointer = toPointer(path);
    losses.push({ pointer, complaint: complaint(clip(pointerLabel(pointer), 120)), hint });
  };
  /** The keys so far of each object or list that is open. */
  const open: Set<string>[] = [];
  const enter = () => {
    // The limit leaves room for the few levels of a call that a value comes in.
    if (open.push(new Set()) > LIMITS.jsonDepth + 4) throw TOO_DEEP;
  };
  const leave = () => void open.pop();
  try {
    visit(text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, _line, _column, path) {
        const keys = open.at(-1);
        const twice = (place: string) => `has the key ${JSON.stringify(clip(key, 80))} twice, at ${place}`;
        if (keys?.has(key)) lose([...path(), key], twice, "Give each key once.");
        keys?.add(key);
      },
      onLiteralValue(value: unknown, offset, length, _line, _column, path) {
        if (typeof value !== "number") return;
        const literal = text.slice(offset, offset + length);
        if (Number.isFinite(value) && magnitudeOf(literal) === magnitudeOf(String(value))) return;
        const fate = Number.isFinite(value) ? `would be rounded to ${value}` : "overflows";
        lose(path(), (place) => `has the number ${clip(literal, 40)} at ${place}, which ${fate}`);
      },
    });
  } catch (error) {
    if (error === TOO_DEEP) return [TOO_DEEP];
    throw error;
  }
  return losses;
}

/** Reads JSON, or refuses it where it would not be read as it is written. `label` names it in the refusal. */
export function parseJson(
  text: string,
  label: string,
  hint = "JSON needs straight double quotes. In a shell, put it in single quotes, or give it as @FILE.",
): Json {
  let value: Json;
  try {
    value = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    throw new VouchError(
      "invalid_input",
      `${label} is not JSON: ${clip(messageOf(error), 200)}.`,
      syntaxHint(text, "json") ?? hint,
    );
  }
  const [loss] = lossesIn(text);
  if (!loss) return value;
  throw new VouchError("invalid_input", `${label} ${loss.complaint}.`, loss.hint);
}
