import { type Concern, describeConcern, type SourceLine } from "../../../core/verdict/concern.ts";
import { plural } from "../../../util/text/text.ts";
import type { Screen } from "../../output/output.ts";

/** Shows each concern with its exact lines, as a diff. Unless `full` is set, it stops after `room` lines. */
export function concernLines(concerns: readonly Concern[], { paint, full }: Screen, room: number): string[] {
  const lines = concerns.flatMap((concern) => {
    const side = (sign: string, colour: "red" | "green", source: SourceLine[]) =>
      source.map(({ number, text }) =>
        paint(colour, `      ${String(number).padStart(4)} ${sign} ${text.replaceAll("\t", "  ")}`.trimEnd()),
      );
    const body = [...side("-", "red", concern.removed), ...side("+", "green", concern.added)];
    // The requirement's own line already gives the message of a lone concern.
    const heading =
      concerns.length > 1
        ? [`      ${describeConcern(concern)}${concern.approved_by ? ` (approved by ${concern.approved_by})` : ""}`]
        : [];
    return [...heading, ...body];
  });
  return full || lines.length <= room
    ? lines
    : [
        ...lines.slice(0, room),
        paint("dim", `      … and ${plural(lines.length - room, "more line")}: vouch show ID --full`),
      ];
}
