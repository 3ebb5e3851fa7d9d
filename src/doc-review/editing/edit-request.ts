import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../../util/text/text.ts";
import { Rejection, unfenced } from "../model-answers/model-answers.ts";
import { type Bounds, withinBounds } from "./bounds.ts";
import type { Request } from "./editor.ts";

export interface Edit {
  state: "applied" | "no-change" | "skipped";
  text: string;
  /** The model's summary of its changes. */
  reason: string;
}

/** The bounds in words, so that no attempt is spent on learning them. */
export function boundsInWords({ keys = [], mayRetitle, linkable = [] }: Bounds): string {
  return [
    keys.length > 0
      ? `Of the front matter, change nothing but ${keys.join(" and ")}.`
      : "Leave the front matter exactly as it is.",
    !mayRetitle && "Keep the title.",
    `Keep every link's target, and add no link${linkable.length > 0 ? " but to one of the project's other notes" : ""}.`,
    "Keep every block quote, code block and passage in quotation marks, word for word. You may move them. Add or change no inline code.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** A call that has a text rewritten, within bounds. */
export function editRequest(
  path: string,
  text: string,
  bounds: Bounds,
  request: Omit<Request<Edit>, "form" | "accept" | "textOf">,
): Request<Edit> {
  const form = `Answer with a line "## Changes" and a few sentences on what you changed and why. Then give the whole note as it
is to stand, from its first line to its last, between a line "<revised>" and a line "</revised>".
If it needs no change, answer with a line "## No change" and the reason. If the instruction does not apply to it, answer with a
line "## Skipped" and the reason.

${boundsInWords(bounds)}`;
  return {
    ...request,
    form,
    inputs: { ...request.inputs, note: text },
    textOf: (edit) => edit.text,
    accept(answer) {
      const [, account, revised] = /^(.*?)^<revised>(.*)<\/revised>/ms.exec(answer) ?? [];
      const [, heading, reason] = /^#+ (No change|Skipped)\b[.:]?(.*)/ims.exec(answer) ?? [];
      const reasonIn = (said = "") => clip(said.replace(/^#+ Changes/im, "").trim(), LIMITS.lineLength);
      if (revised !== undefined) {
        const tagsIn = (one: string) => one.match(/<\/?revised>/g)?.length ?? 0;
        if (tagsIn(revised) > tagsIn(text)) throw new Rejection("it gives the note more than once");
        const edited = withinBounds(path, text, text.startsWith("```") ? revised : unfenced(revised.trim()), bounds);
        return { state: edited === text ? "no-change" : "applied", text: edited, reason: reasonIn(account) };
      }
      if (heading === undefined || answer.includes("<revised>"))
        throw new Rejection(
          'it has neither the note between the lines "<revised>" and "</revised>", nor "## No change" or "## Skipped"',
        );
      return { state: /^s/i.test(heading) ? "skipped" : "no-change", text, reason: reasonIn(reason) };
    },
  };
}
