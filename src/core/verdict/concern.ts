import { someOf } from "../../util/text/text.ts";
import type { CautionKind } from "./caution.ts";
export interface SourceLine {
  number: number;
  text: string;
}

export function linesOf(text: string | null): SourceLine[] {
  return text === null
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line, index) => ({ number: index + 1, text: line }));
}

/** Something about a requirement that only a reviewer can settle, such as an altered test. */
export interface Concern {
  /**
   * Identifies the content under review and not its position, so an approval survives a rebase but no edit of that
   * content.
   */
  id: string;
  kind:
    | "criterion"
    | "declaration"
    | "command"
    | "unread-output"
    | "tests"
    | "source"
    | "caution"
    | "environment"
    | "rules"
    | "gate";
  message: string;
  path: string | null;
  /** A line of the file as it is now. It is null where there is no one place, and absent in what format 1 stored. */
  line?: number | null | undefined;
  removed: SourceLine[];
  added: SourceLine[];
  /** The kind of caution that the project has raised to this concern. */
  raised?: CautionKind | undefined;
  /** Set where only a run showed it. It names the first of the tests that no longer run, if those are known. */
  stopped?: string[] | undefined;
  /** Set where it was there before the task started, or is in the base. `task` made it, if the ledger knows that. */
  inherited?: { task: string | null } | undefined;
  approved_by: string | null;
}

export function plainConcern(kind: Concern["kind"], id: string, message: string): Concern {
  return { id, kind, message, path: null, line: null, removed: [], added: [], approved_by: null };
}

/** Its message, and whose edit it is if it is not the holder's. */
export function messageOfConcern({ message, inherited }: Concern): string {
  return inherited ? `${message} (${inherited.task ? `from ${inherited.task}` : "from earlier work"})` : message;
}

export function describeConcern(concern: Concern): string {
  return concern.path === null ? messageOfConcern(concern) : `${concern.path}: ${messageOfConcern(concern)}`;
}

/** Keeps the first concern of each id. */
export function uniqueConcerns(concerns: readonly Concern[]): Concern[] {
  const seen = new Set<string>();
  return concerns.filter(({ id }) => !seen.has(id) && seen.add(id));
}

export function summarizeConcerns(concerns: readonly Concern[]): string {
  return someOf(concerns.map(describeConcern), concerns.length, 1);
}
