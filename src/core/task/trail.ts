import * as z from "zod/mini";
import { joined } from "../../util/text/text.ts";
import { filled, line, listOf, name, optional } from "../input/input-fields.ts";
import { LIMITS } from "../input/limits.ts";

function trailSchema() {
  const verb = name().check(z.regex(/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/, "must be a lower-case word or snake_case phrase"));
  const ref = z.strictObject({
    link_or_id: line(),
    verb,
    system: z.optional(name()),
    resource: z.optional(name()),
    state: z.optional(name()),
    revision: z.optional(name()),
    scope: z.optional(line()),
  });
  return z.strictObject({
    what: optional(line(), "The action, in one line"),
    why: optional(filled(), "The reason, and who asked"),
    refs: optional(listOf(ref, LIMITS.trailRefs), "What it touched, each with a verb such as opens, fixes or tests"),
    proof: z.optional(z.strictObject({ checked: z.optional(listOf(line())), not_checked: z.optional(listOf(line())) })),
    remaining: optional(listOf(line()), "What remains to be done"),
    revises: optional(name(), "An earlier report of yours that this one corrects"),
  });
}

/** What a writer says about a write. It is only their claim, and never proof. */
export type Trail = z.output<ReturnType<typeof trailSchema>>;

export type TrailRef = NonNullable<Trail["refs"]>[number];

export const trailField = () => optional(z.lazy(trailSchema), "What this write did and why, for the record");

export function trailTexts({ what, why, refs = [], proof, remaining = [] }: Trail): string[] {
  const said = [what ?? [], why ?? [], proof?.checked ?? [], proof?.not_checked ?? [], remaining].flat();
  return [...said, ...refs.map(({ verb, link_or_id, state = "" }) => `${verb} ${link_or_id} ${state}`)];
}

export const refText = ({ verb, link_or_id, state }: TrailRef): string =>
  joined([verb, link_or_id, state && `(${state})`], " ");

/** The links and ids that a trail, or the handoff that took them from it, refers to. */
export const linksIn = ({ refs = [] }: Pick<Trail, "refs">): string[] => refs.map(({ link_or_id }) => link_or_id);
