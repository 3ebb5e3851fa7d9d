import * as z from "zod/mini";
import { line, listOf } from "../../core/input/input-fields.ts";
import { validate } from "../../core/input/validate.ts";
import { headingsOf } from "../../util/markdown/markdown.ts";
import { parseMarkdown } from "../documents/note-parts.ts";
import { Rejection, unfenced } from "../model-answers/model-answers.ts";

// The two decisions of a full pass, as a model gives them: front matter for code, and a body for people.

function decisionIn<S extends z.ZodMiniType>(answer: string, schema: S): z.output<S> & { body: string } {
  const text = unfenced(answer);
  const { meta, flaw, hasFrontMatter, content } = parseMarkdown(text.slice(Math.max(0, text.search(/^---\n[\w-]+:/m))));
  if (!hasFrontMatter || flaw)
    throw new Rejection(`it does not start with front matter that parses${flaw ? ` (${flaw})` : ""}`);
  const parsed = validate(schema, meta, (path) => path.join("."));
  if ("problem" in parsed)
    throw new Rejection(`${parsed.problem.message} ${parsed.problem.hint ?? ""}`.trim().replace(/\.$/, ""));
  return { ...(parsed.value as z.output<S> & object), body: content.trim() };
}

const DISPOSITIONS = ["keep", "revise", "delete", "merge", "rehome"] as const;

const SECTIONS = ["Warranted contribution", "Disposition", "Routed attention"];

export const PACKET_FORM = `Answer with the packet, in this form:

---
disposition: ${DISPOSITIONS.join(", or ")}
update: determined, or undetermined, or none
merge-target: for a merge only, the path of the other note
---

${SECTIONS.map((section) => `## ${section}`).join("\n")}
## Edits

An update of undetermined goes with keep alone, and one of none with anything but keep. The section Edits is for a keep.`;

export type Packet = ReturnType<typeof packetIn>;

/** `isOtherNote` says whether a merge could go there. */
export function packetIn(answer: string, isOtherNote: (path: string) => boolean) {
  const schema = z.object({
    disposition: z.enum(DISPOSITIONS),
    update: z.enum(["determined", "undetermined", "none"]),
    "merge-target": z.nullish(z.string()),
  });
  const { "merge-target": given, ...packet } = decisionIn(answer, schema);
  const target = given && !/^(none|n\/a)$/i.test(given) ? given : null;
  const { disposition, update, body } = packet;
  if (disposition === "keep" ? update === "none" : update === "undetermined")
    throw new Rejection(`the update ${update} does not go with the disposition ${disposition}`);
  if ((disposition === "merge") !== (target !== null))
    throw new Rejection("a merge, and only a merge, has a merge-target");
  if (target !== null && !isOtherNote(target))
    throw new Rejection(`its merge-target, ${target}, is not the path of another note`);
  const headings = headingsOf(body).map(({ text }) => text.toLowerCase().replace(/:$/, ""));
  const lacking = SECTIONS.find((section) => !headings.includes(section.toLowerCase()));
  if (lacking) throw new Rejection(`it has no heading "## ${lacking}"`);
  return { ...packet, "merge-target": target };
}

export const CLOSING_FORM = `Answer in this form, with your reasons below it:

---
status: ready, or repair-needed, or hand-back
update: strengthened, or preserved, or weakened, or changed, or undetermined
defects:
  - "Each thing that a repair must mend. For ready, the list is []."
---`;

export type Closing = ReturnType<typeof closingIn>;

export function closingIn(answer: string) {
  const schema = z.object({
    status: z.enum(["ready", "repair-needed", "hand-back"]),
    update: z.enum(["strengthened", "preserved", "weakened", "changed", "undetermined"]),
    defects: z.nullish(listOf(line())),
  });
  const closing = decisionIn(answer, schema);
  const defects = closing.defects ?? [];
  // No repair brings back a contribution that the edit has lost or replaced.
  const status = closing.update === "strengthened" || closing.update === "preserved" ? closing.status : "hand-back";
  if (status !== "hand-back" && (status === "ready") !== (defects.length === 0))
    throw new Rejection(`the status ${status} goes with ${status === "ready" ? "no" : "at least one"} defect`);
  return { ...closing, status, defects };
}
