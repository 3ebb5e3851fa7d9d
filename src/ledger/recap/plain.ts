import * as z from "zod/mini";
import { optional, spaceField } from "../../core/input/input-fields.ts";
import { plural } from "../../util/text/text.ts";
import { defineOperation } from "../context/context.ts";
import { excerptOf } from "../entries/excerpt.ts";
import { tellOfBudget } from "../judging/budget.ts";
import { spaceOf } from "../membership/membership.ts";
import { type Recap, type RecapCard, writtenRecap } from "./recap.ts";
import { type EntryText, factsOf, type RecapFacts, type RecapSubject } from "./recap-facts.ts";

/** How many current shared notes are shown, and how many other posts. */
const SHOWN = 3;

const excerpt = (text: string) => excerptOf(text, null);

const lineOf = ({ id, kind, by, status, text }: EntryText) =>
  `${id}, ${status === "disputed" ? "disputed " : ""}${kind.replace("_", " ")} by ${by}: ${excerpt(text)}`;

function cardOf({ id, kind, status, text, task, posts }: RecapSubject): RecapCard {
  const [title = "", ...rest] = text.split("\n");
  const last = posts.at(-1);
  const said = task?.handoff ?? task?.reason;
  const state = task?.handoff ? `${status}, ${task.verdict}` : task?.holder ? `${status}, with ${task.holder}` : status;
  const lines = [
    task ? `${state}${said ? `: ${excerpt(said)}` : ""}` : kind === "file" && excerpt(rest.join("\n")),
    last && `${last.by} wrote last, in ${last.id}: ${excerpt(last.text)}`,
  ];
  return { id, kind, title: excerpt(title), text: lines.filter(Boolean).join("\n"), changes_since: 0 };
}

export function plainRecap({ space, tasks, holds, latest, subjects }: RecapFacts): Recap {
  const counts = Object.entries(tasks).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const loose = latest.filter(({ id }) => !subjects.some((subject) => subject.id === id));
  const lines = [
    total === 0
      ? "No tasks yet."
      : `${plural(total, "task")}: ${counts.map(([status, count]) => `${count} ${status}`).join(", ")}.`,
    ...[...holds.slice(0, SHOWN), ...loose.slice(0, SHOWN)].map(lineOf),
  ];
  return { space, written: null, text: lines.join("\n"), cards: subjects.map(cardOf), changes_since: 0 };
}

export const getRecap = defineOperation({
  summary: "Show a space's recap and cards: those that a model wrote, or else plain ones. It calls no model",
  effect: "read",
  input: () => z.strictObject({ space: spaceField(), plain: optional(z.boolean(), "From the facts, as they now are") }),
  async handler(context, input): Promise<Recap> {
    const space = await spaceOf(context, input.space);
    await tellOfBudget(context, space);
    const written = input.plain ? undefined : await writtenRecap(context, space);
    return written ?? plainRecap((await factsOf(context, space)).facts);
  },
});
