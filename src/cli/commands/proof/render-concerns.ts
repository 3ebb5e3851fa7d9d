import { type Concern, describeConcern, type SourceLine } from "../../../core/verdict/concern.ts";
import { plural } from "../../../util/text/text.ts";
import type { Screen } from "../../output/output.ts";

/** Shows each concern with its exact lines, as a diff. Unless `full` is set, it stops after `room` lines. */
export function concernLines(concerns: readonly Concern[], screen: Screen, room: number): string[] {
  const { paint, full } = screen;
  const lines = concerns.flatMap((concern) => {
    // The requirement's own line already gives the message of a lone concern.
    const heading =
      concerns.length > 1
        ? [`      ${describeConcern(concern)}${concern.approved_by ? ` (approved by ${concern.approved_by})` : ""}`]
        : [];
    return [...heading, ...alteredLines(concern, screen)];
  });
  return full || lines.length <= room
    ? lines
    : [
        ...lines.slice(0, room),
        paint("dim", `      … and ${plural(lines.length - room, "more line")}: vouch show ID --full`),
      ];
}

export function alteredLines({ removed, added }: Concern, { paint }: Screen): string[] {
  const side = (sign: string, colour: "red" | "green", source: SourceLine[]) =>
    source.map(({ number, text }) =>
      paint(colour, `      ${String(number).padStart(4)} ${sign} ${text.replaceAll("\t", "  ")}`.trimEnd()),
    );
  return [...side("-", "red", removed), ...side("+", "green", added)];
}
