import { dump } from "js-yaml";
import * as z from "zod/mini";
import { listOf, text as optionalText } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { findWithMarkup, type Place } from "../../util/markdown/find-passage.ts";
import { quoted } from "../../util/text/text.ts";
import { readYaml } from "../documents/yaml.ts";
import { Rejection } from "../model-answers/model-answers.ts";
import { type Bounds, withinBounds } from "./bounds.ts";

// A list of replacements for the operator to choose from. Code applies those that are accepted, so they go in exactly.

const choiceSchema = () =>
  z.strictObject({
    passage: optionalText(LIMITS.quoteLength).check(z.minLength(1)),
    replacement: optionalText(LIMITS.quoteLength),
    why: z.nullish(optionalText(LIMITS.lineLength)),
    decision: z.optional(z.enum(["accept", "reject"])),
    reason: z.nullish(optionalText(LIMITS.lineLength)),
  });

export type Choice = z.output<ReturnType<typeof choiceSchema>>;

/** What a list of choices is about. */
export interface ChoiceContext {
  path: string;
  text: string;
  bounds: Bounds;
}

export function choicesText(choices: readonly Choice[]): string {
  const entries = choices.map(({ passage, replacement, why }) => ({
    passage,
    replacement,
    why: why ?? "",
    decision: "accept",
    reason: "",
  }));
  const guide =
    "# To leave one out, set its decision to reject, and give your reason. You may change a replacement, or add one.";
  return `${guide}\n\n${entries.map((entry) => dump([entry], { lineWidth: -1 })).join("\n")}`;
}

/** Where the passage stands, other than inside a word. */
function placesOf(text: string, passage: string): Place[] {
  const splitsWord = (at: number) => /^[\p{Ll}\p{Lu}\d]{2}$/u.test(text.slice(Math.max(0, at - 1), at + 1));
  return findWithMarkup(text, passage).filter(({ start, end }) => !splitsWord(start) && !splitsWord(end));
}

/** The list, and the text with the accepted ones in it. It refuses a list that cannot be applied, with the line at fault. */
export function applyChoices(
  file: string,
  list: string,
  { path, text, bounds }: ChoiceContext,
): { choices: Choice[]; edited: string } {
  const hint = "Each item has passage, replacement and why, and may have decision (accept or reject) and reason.";
  const { value, faultAt } = readYaml(file, list, z.nullish(listOf(choiceSchema())), hint);
  const choices = value ?? [];
  const taken: { start: number; end: number; replacement: string }[] = [];
  let edited = text;
  for (const [index, { passage, replacement, decision }] of choices.entries()) {
    if (decision === "reject") continue;
    const fault = (complaint: string, hint: string) => faultAt([index], `${quoted(passage)} ${complaint}.`, hint);
    const [place, again] = placesOf(text, passage);
    if (!place) throw fault("is not in the note", "Copy the passage exactly, with its Markdown.");
    if (again) throw fault("is in the note more than once", "Take in more of the words around it.");
    if (taken.some(({ start, end }) => start < place.end && place.start < end))
      throw fault("overlaps another passage", "Make one of the two.");
    taken.push({ ...place, replacement });
    const replaced = taken
      .sort((a, b) => b.start - a.start)
      .reduce(
        (whole, { start, end, replacement }) =>
          whole.slice(0, start) + replacement + whole.slice(end + Number(replacement === "" && whole[end] === " ")),
        text,
      );
    try {
      edited = withinBounds(path, text, replaced, bounds);
    } catch (error) {
      throw error instanceof Rejection
        ? fault(`cannot be replaced so, since ${error.message}`, "Change the replacement, or reject it.")
        : error;
    }
  }
  return { choices, edited };
}

/** What became of each proposed choice, for whoever tunes the pass's instruction. */
export function outcomesOfChoices(proposed: readonly Choice[], decided: readonly Choice[]) {
  const removed = proposed.filter(({ passage }) => !decided.some((choice) => choice.passage === passage));
  return {
    proposed,
    accepted: decided.filter(({ decision }) => decision !== "reject"),
    rejected: [
      ...decided.filter(({ decision }) => decision === "reject"),
      ...removed.map((choice) => ({ ...choice, decision: "reject", reason: "Removed from the list." })),
    ],
  };
}
