import { withFrontMatter } from "../documents/note-parts.ts";
import { sealed } from "../packets/save-packet.ts";
import type { Closing, Packet } from "./decisions.ts";

interface Provenance {
  note: string;
  "start-sha256": string;
  /** The hash of the text that the pass left in the note. */
  "final-sha256": string;
  "merge-target-sha256": string | undefined;
  direction: string | undefined;
  /** What the survey did not judge. */
  "left-out": string[] | undefined;
  run: string;
  resolution: "pending" | "not-required";
}

export function packetText(
  { body, ...decided }: Packet,
  closing: Closing | undefined,
  { note, ...provenance }: Provenance,
): string {
  const closed = closing && { closing: closing.status, "closing-update": closing.update, defects: closing.defects };
  const text = withFrontMatter(
    { note, ...decided, ...closed, ...provenance },
    closing ? `${body}\n\n## Closing\n\n${closing.body}` : body,
  );
  return sealed(text);
}
