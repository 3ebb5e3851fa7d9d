// A report as marks on lines, which is what SARIF and a code host's annotations both show.

import { type Concern, messageOfConcern } from "../../../core/verdict/concern.ts";
import { isUnmet, type Requirement } from "../../../core/verdict/verdict.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { escapeControls } from "../../../util/text/escape.ts";
import { joined } from "../../../util/text/text.ts";
import { PROJECT_FILE } from "../../repository/repository.ts";
import type { CheckReport } from "../check.ts";

export type MarkRule = Concern["kind"] | "check-failed" | "check-incomplete";

const ASK_A_REVIEWER = "Undo it, or have a reviewer approve it.";

export const MARK_RULES: Record<MarkRule, { title: string; help: string }> = {
  "check-failed": { title: "A check failed", help: "A check of the base fails on this change. Make it pass." },
  "check-incomplete": {
    title: "A check gave no result",
    help: "A check of the base could not run to a result on this change. Mend what stopped it, and check again.",
  },
  tests: { title: "Tests were altered", help: `The tests ask less of the code than at the base. ${ASK_A_REVIEWER}` },
  source: { title: "Source games the tests", help: `The source knows the tests or defeats them. ${ASK_A_REVIEWER}` },
  declaration: { title: "A check was altered", help: `The change alters how it is checked. ${ASK_A_REVIEWER}` },
  command: { title: "A command needs review", help: "Declare the check's command, or have a reviewer approve it." },
  "unread-output": {
    title: "Test results could not be read",
    help: "Only the exit status shows that the tests passed. Declare a report file, or have a reviewer approve it.",
  },
  environment: {
    title: "The environment can bend a check",
    help: `Something outside the source can change what is checked. ${ASK_A_REVIEWER}`,
  },
  criterion: { title: "A criterion needs review", help: "Have a reviewer say whether it is met." },
  rules: { title: "Rules were altered", help: `The rules that judge the work have changed. ${ASK_A_REVIEWER}` },
  gate: { title: "A review gate objects", help: "Mend what it found, or have a reviewer approve it." },
  caution: {
    title: "Worth a look",
    help: "This is a reason to read the lines. It needs approval only if vouch.toml raises it.",
  },
};

export interface Mark {
  rule: MarkRule;
  /** An error stands between the change and `verified`. */
  level: "error" | "warning" | "note";
  /** Stays the same when the lines move. */
  id: string;
  path: string;
  line: number;
  /** Plain text, whose only control characters are its own line breaks and tabs. */
  text: string;
  approvedBy: string | null;
}

/** Checks come first, since a host shows only the first few marks. One that was not run gets none. */
export function marksOf({ requirements, concerns, cautions }: CheckReport): Mark[] {
  return [
    ...requirements.filter((check) => isUnmet(check) && check.state !== "missing").map(markOfCheck),
    ...concerns.map(markOfConcern),
    ...cautions.map(
      (caution): Mark => ({
        rule: "caution",
        level: "warning",
        id: idOf(caution.kind, caution.path ?? "", caution.message),
        ...placeOf(caution),
        text: escapeControls(caution.message),
        approvedBy: null,
      }),
    ),
  ];
}

/** A concern's lines as a diff, each with its number on its own side. */
export function diffLinesOf({ removed, added }: Concern): string[] {
  const width = String(Math.max(0, ...[...removed, ...added].map(({ number }) => number))).length;
  const side = (sign: string, lines: Concern["added"]) =>
    lines.map(({ number, text }) => escapeControls(`${sign} ${String(number).padStart(width)}  ${text}`.trimEnd()));
  return [...side("-", removed), ...side("+", added)];
}

const idOf = (...parts: string[]) => fingerprint(parts.map((part) => part.toWellFormed()));

/** Hosts drop what has no place, so that goes where checks are declared. */
const placeOf = ({ path, line }: Pick<Concern, "path" | "line">) => ({ path: path ?? PROJECT_FILE, line: line || 1 });

function markOfCheck({ name, state, reason, run, notices }: Requirement): Mark {
  const lines = [
    joined([`${name} ${state === "failed" ? "failed" : `is ${state}`}`, reason], ": "),
    ...(run?.tests?.failures ?? []).map((test) => `Failed: ${test}`),
    ...notices.map(({ message }) => message),
  ];
  return {
    rule: state === "failed" ? "check-failed" : "check-incomplete",
    level: "error",
    id: idOf("check", name),
    ...placeOf({ path: null }),
    text: lines.map(escapeControls).join("\n"),
    approvedBy: null,
  };
}

function markOfConcern(concern: Concern): Mark {
  const { kind, id, approved_by } = concern;
  const heading = joined([messageOfConcern(concern), approved_by && `(approved by ${approved_by})`], " ");
  return {
    rule: kind,
    level: approved_by === null ? "error" : "note",
    id,
    ...placeOf(concern),
    text: [escapeControls(heading), ...diffLinesOf(concern)].join("\n"),
    approvedBy: approved_by,
  };
}
