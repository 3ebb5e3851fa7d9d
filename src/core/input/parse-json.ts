import type { Json } from "../../util/json/json.ts";
import { nameOf, toPointer } from "../../util/json/pointer.ts";
import { clip } from "../../util/text/text.ts";
import { messageOf, VouchError } from "../errors/errors.ts";
import { LIMITS } from "./limits.ts";
import { slipIn } from "./syntax-hints.ts";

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

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/** The duplicate keys, inexact numbers and excessive nesting in a text that is known to be JSON. */
export function lossesIn(text: string): Loss[] {
  const losses: Loss[] = [];
  const open: { keys: Set<string> | null; step: string | number; expectsKey: boolean }[] = [];
  const lose = (complaint: (place: string) => string, hint = "Write it as a string.") => {
    const pointer = toPointer(open.map(({ step }) => step));
    losses.push({ pointer, complaint: complaint(clip(nameOf(pointer), 120)), hint });
  };
  const token = /["{}[\],]|-?\d[\d.eE+-]*/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [[found], top] = [match, open.at(-1)];
    if (found === '"') {
      token.lastIndex = endOfString(text, match.index);
      if (!top?.keys || !top.expectsKey) continue;
      const key: string = JSON.parse(text.slice(match.index, token.lastIndex));
      Object.assign(top, { step: key, expectsKey: false });
      if (top.keys.size === top.keys.add(key).size)
        lose((place) => `has the key ${JSON.stringify(clip(key, 80))} twice, at ${place}`, "Give each key once.");
    } else if (found === "{" || found === "[") {
      // With room for the few levels of a call that a value comes in.
      if (open.length >= LIMITS.jsonDepth + 4)
        return [
          { pointer: "", complaint: `is nested deeper than the limit of ${LIMITS.jsonDepth}`, hint: "Flatten it." },
        ];
      open.push({ keys: found === "{" ? new Set() : null, step: 0, expectsKey: true });
    } else if (found === "}" || found === "]") open.pop();
    else if (found === ",")
      Object.assign(top ?? {}, top?.keys ? { expectsKey: true } : { step: Number(top?.step) + 1 });
    else if (!Number.isFinite(Number(found)))
      lose((place) => `has the number ${clip(found, 40)} at ${place}, which overflows`);
    else if (magnitudeOf(found) !== magnitudeOf(String(Number(found))))
      lose((place) => `has the number ${clip(found, 40)} at ${place}, which would be rounded to ${Number(found)}`);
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
      slipIn(text, "json") ?? hint,
    );
  }
  const [loss] = lossesIn(text);
  if (!loss) return value;
  throw new VouchError("invalid_input", `${label} ${loss.complaint}.`, loss.hint);
}
