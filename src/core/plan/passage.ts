import type { Mark } from "./title.ts";

/** The fields of a task that its plan has a say in. */
export type PlanField = "title" | "description" | "criteria" | "labels" | "parent" | "dependencies" | "status";

/** What the last import saw of a task in its plan. Other tasks are given by their `serial`, which no copy of a ledger changes. */
export interface Passage {
  serial: number;
  /** From the top of the checkout. Null for standard input. */
  path: string | null;
  lines: [first: number, last: number];
  id: string | null;
  /** Empty once the task is erased. */
  title: string;
  /** The digests of its title, of its description, and of all its words. */
  digests: { title: string; description: string; wording: string };
  mark: Mark;
  parent: number | null;
  stated: number[];
  /** The values that the task last took from the plan, from which both sides' edits are told. Texts are digests. */
  agreed: {
    title: string;
    description: string;
    criteria: string[];
    labels: string[];
    parent: number | null;
    after: number[];
  };
  /** The fields in which the plan has changed and the task has not followed. */
  behind: PlanField[];
  /** When an import last found its words or dependencies changed. */
  changed_at: number | null;
  is_gone: boolean;
}

/** Where a task stands in its plan. */
export interface Citation {
  /** Its number there, as last imported. */
  id: string | null;
  path: string | null;
  lines: [first: number, last: number];
  /** False where the file was not at hand, so that this is what the last import saw. */
  compared: boolean;
  /**
   * `edited` and `gone` say that the file differs from what was imported. `behind` says that an import could not apply an
   * edit, and `updated` that it applied one after the task was started.
   */
  change: "edited" | "gone" | "behind" | "updated" | null;
  behind: PlanField[];
}

export function placeText({ path, lines: [first, last] }: Pick<Citation, "path" | "lines">): string {
  return `${path ?? "standard input"}:${first === last ? first : `${first}-${last}`}`;
}

/** Null where nothing has changed. */
export function planChangeText(citation: Citation): string | null {
  const passage = `Its passage in the plan (${placeText(citation)})`;
  switch (citation.change) {
    case "edited":
      return `${passage} has changed since the last import.`;
    case "gone":
      return `It is no longer in ${citation.path ?? "its plan"}.`;
    case "behind":
      return `${passage} has changed, and the task has kept its own ${citation.behind.join(", ")}.`;
    case "updated":
      return `${passage} changed after the task was started, and the task was updated.`;
    case null:
      return null;
  }
}
