import type { Output } from "../../../app/operations.ts";
import type { PacketSource } from "../../../ledger/work/packets/packets.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined } from "../../../util/text/text.ts";
import { columns, localTime, type Rendering, type Screen, section, shorten } from "../../output/output.ts";
import { workHeading } from "./render.ts";

const SOURCES_LENGTH = 3000;

const WHOLE = "The whole packet, with every text in full: add --json";

function sourceSections(sources: readonly PacketSource[], screen: Screen): string[] {
  const each = Math.max(200, Math.floor(SOURCES_LENGTH / sources.length));
  return sources.flatMap(({ ref, status, text }) =>
    section(
      `${ref} (${status})`,
      indented(shorten(text ?? "Its claims cannot be checked.", each, screen), "  │ "),
      screen,
    ),
  );
}

function opening(packet: Output<"artifact_review" | "prose_review">, screen: Screen): string[] {
  const { title, description, criteria } = packet.requirements;
  const asked = [title, ...(description ? [shorten(description, 800, screen)] : []), ...criteria].flatMap((text) =>
    indented(text),
  );
  return [
    workHeading(packet, screen),
    `  fingerprint ${packet.fingerprint}`,
    "",
    packet.instructions,
    ...section("Task", asked, screen),
  ];
}

export function renderPacket(packet: Output<"artifact_review">, screen: Screen): Rendering {
  const questions = packet.questions.flatMap(({ id, question, answerType, refs, set }) => [
    `  ${id}  ${question}  ${screen.paint("dim", `(${joined([answerType, `from ${refs.join(", ")}`], ", ")})`)}`,
    ...(set
      ? [`    criterion: ${JSON.stringify(set.criterion)}`, `    candidates: ${JSON.stringify(set.candidates)}`]
      : []),
  ]);
  return {
    lines: [
      ...opening(packet, screen),
      ...section("Questions", questions, screen),
      ...sourceSections(packet.sources, screen),
    ],
    more: WHOLE,
    next: `vouch work ${packet.task} artifact-assess '{"fingerprint":"…","questions":[…],"answers":[…]}'`,
  };
}

export function renderProsePacket(packet: Output<"prose_review">, screen: Screen): Rendering {
  const { target, references, history } = packet;
  return {
    lines: [
      ...opening(packet, screen),
      ...section(`Target: ${target.name}`, indented(shorten(target.content, 1000, screen), "  │ "), screen),
      ...section(
        "References",
        columns(references.map(({ ref, status, why }) => [`  ${ref}`, status, why.join(", ")])),
        screen,
      ),
      ...section(
        "History",
        columns(history.events.map(({ at, by, type }) => [`  ${localTime(at)}`, by, type])),
        screen,
      ),
      ...sourceSections(packet.sources, screen),
    ],
    more: WHOLE,
  };
}
