import { join } from "node:path";
import type { Notice } from "../../core/errors/notices.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { readFileText } from "../documents/file-cache.ts";
import { type Layout, stateFolder } from "../documents/layout.ts";
import { parseMarkdown } from "../documents/note-parts.ts";
import { putAside } from "../documents/put-aside.ts";
import { isDecision, resolutionIn } from "./packets.ts";

/** The key that holds the hash of the rest, by which a person's edit shows. */
const SEAL = "packet-sha256";

export const sealed = (text: string): string => text.replace(/^resolution: /m, `${SEAL}: "${sha256(text)}"\n$&`);

const unsealed = (text: string) => text.replace(new RegExp(`^${SEAL}: .*\\n`, "m"), "");

/** What a decision is about. The same advice in other words does not open it again. */
const ADVICE = ["final-sha256", "disposition", "update", "merge-target", "closing"];

/** Writes a packet, unless the one that is there still stands. One that a person may have written in is never overwritten. */
export function savePacket(layout: Layout, file: string, text: string): { isWritten: boolean; notices: Notice[] } {
  const stored = readFileText(join(layout.root, file));
  const [was, is] = [parseMarkdown(stored.text ?? "").meta, parseMarkdown(text).meta];
  const resolution = resolutionIn(was);
  const isSameAdvice =
    ADVICE.every((key) => (was[key] ?? null) === (is[key] ?? null)) &&
    (is.direction === undefined || is.direction === was.direction);
  // The seal tells even where a person has changed the advice itself.
  const isSamePacket = was[SEAL] !== undefined && was[SEAL] === is[SEAL];
  if (isDecision(resolution) && (isSameAdvice || isSamePacket)) {
    const message = `The pass gives the same advice as before, so your resolution stands: ${resolution}, in ${file}.`;
    return { isWritten: false, notices: [{ code: "DECISION_STANDS", message }] };
  }
  if (isSamePacket) return { isWritten: false, notices: [] };

  stateFolder(layout, "packets");
  const isUntouched =
    stored.text === undefined
      ? stored.isMissing
      : was[SEAL] === sha256(unsealed(stored.text)) || stored.text === unsealed(text);
  const aside = isUntouched ? undefined : putAside(layout.root, file);
  writeAtomically(join(layout.root, file), text);
  const earlier = isDecision(resolution)
    ? `The earlier packet, with your resolution ${resolution},`
    : "The earlier packet";
  return { isWritten: true, notices: aside ? [{ code: "PUT_ASIDE", message: `${earlier} is kept as ${aside}.` }] : [] };
}
