// What notes are judged against: gates, type specs and the contracts of collections.

import type { Part } from "../documents/note-parts.ts";
import type { Note } from "../documents/reviewed-note.ts";

/** A Markdown file that notes are judged against. */
export interface Criterion {
  /** The name that its results are filed under: a gate's `lens/name`, or else its path without `.md`. */
  id: string;
  kind: "gate" | "type" | "collection" | "critique";
  /** Its path in the project, or `vouch:` and its path in the package. */
  identity: string;
  description: string;
  text: string;
  sha256: string;
  /** The parts of a note whose change makes a result stale. Null means the whole note. */
  watches: Part[] | null;
  /** Whether the files that a note links to are given with it, given where the model asks, or not at all. */
  reads: "links" | "on-request" | "nothing";
  requires_type: string[];
  requires_trait: string[];
}

/** The unit of review, result and freshness. */
export interface Pair {
  note: Note;
  criterion: Criterion;
}

export const lensOf = ({ id }: Pick<Criterion, "id">): string => id.split("/")[0] ?? "";

/** A criterion that declares nothing. */
export function plainCriterion(
  kind: Criterion["kind"],
  identity: string,
  { text, sha256 }: Pick<Criterion, "text" | "sha256">,
  description: string,
): Criterion {
  const id = identity.replace(/^vouch:.*\//, "vouch/").replace(/\.md$/, "");
  return {
    id,
    kind,
    identity,
    description,
    text,
    sha256,
    watches: null,
    reads: "on-request",
    requires_type: [],
    requires_trait: [],
  };
}
