// Puts the ledger's refusals in the page's words. Its own hints are written for a terminal, so one is shown only where
// the ledger says that it is general.

import type { ErrorCode, ErrorDetails } from "../../core/errors/errors.ts";
import { clip } from "../../util/text/text.ts";

export interface ServerError extends ErrorDetails {
  code: ErrorCode;
  message: string;
  hint: string;
}

/** What was asked of the server: an operation, or `sign_in`. */
export interface Attempt {
  name: string;
  input: Record<string, unknown>;
}

/** The labels that forms give to input fields, where that is not the field's own name. */
const LABELS: Record<string, string> = {
  after: "Comes after",
  parent: "Subtask of",
  body: "The text",
  message: "The message",
  reason: "The reason",
  waive: "The reason for the waiver",
  handoff_notes: "What was done",
  q: "The search",
  id: "The id",
};

function labelOf(field: string): string {
  const name = field.replace(/^drop_/, "");
  return LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

function fieldMessage({ path, problem }: NonNullable<ErrorDetails["field"]>, { input }: Attempt): string {
  const [field = "input", place] = path;
  const list = input[field];
  if (place === undefined || !Array.isArray(list)) return `${labelOf(field)} ${problem}.`;
  const item = list[Number(place)];
  const which = typeof item === "string" && item ? `“${clip(item, 30)}”` : `number ${Number(place) + 1}`;
  return `In ${labelOf(field)}, ${which} ${problem}.`;
}

const CHANGED = "Someone has changed it since it was shown. Look at it again, and then decide.";

const SERVER_TROUBLE = "Try again soon. If it lasts, tell whoever runs the server.";

const HINTS: Partial<Record<ErrorCode, string>> = {
  not_found: "It may never have existed, or not be for you to read.",
  conflict: CHANGED,
  wrong_status: "Its page shows where it stands now, and what can be done with it.",
  dependency_cycle: "Edit one of these tasks first, and take the link out there.",
  dependency_unfinished: "Finish that first, or edit this task and take it out of Comes after.",
  held_by_another: "Ask its holder in a note on the task.",
  assigned_to_another: "Edit the task to change its assignee.",
  not_holder: "Move it to Doing first.",
  proof_required: "Its page shows what is lacking. Checks can run only in its checkout.",
  invalid_definition: "Replace its note with one that is put right.",
  not_in_force: "The ledger's owner can give it another definition, under Needs you.",
  too_large: "Shorten it.",
  rate_limited: "Wait a moment, and try again.",
  interrupted: "Try again.",
  unauthenticated: "Ask the ledger's owner for a new link or token.",
  internal: SERVER_TROUBLE,
  disk_full: SERVER_TROUBLE,
  read_only: SERVER_TROUBLE,
  ledger_busy: SERVER_TROUBLE,
  ledger_damaged: SERVER_TROUBLE,
  ledger_too_new: SERVER_TROUBLE,
  ledger_unreachable: SERVER_TROUBLE,
  unsupported_runtime: SERVER_TROUBLE,
};

/** The hints that depend on what was attempted. One names a command only where the page cannot do the thing. */
function hintOfAttempt({ code, hint }: ServerError, { name, input }: Attempt): string | undefined {
  switch (`${name} ${code}`) {
    case "verify_definition proof_required":
      return `The board runs no checks. In a checkout where they pass, run: vouch definition verify ${input.id}`;
    // The server was started for another address, which only its command line can change.
    case "sign_in not_allowed":
      return hint;
    case "pin too_many":
      return "Unpin something first. A search for is:pinned lists them.";
    case "confirm_proposal not_found":
      return "It has been settled meanwhile.";
    case "update_task not_in_force":
      return CHANGED;
    case "admit_task not_allowed":
      return "Edit the task to give it what it lacks, or ask the ledger's owner to admit it.";
    default:
      return undefined;
  }
}

export function inPageWords(error: ServerError, attempt: Attempt): { message: string; hint: string } {
  if (error.code === "unauthenticated" && attempt.name !== "sign_in")
    return { message: "You are no longer signed in.", hint: "Sign in again, with a new link or token if need be." };
  return {
    message: error.field ? fieldMessage(error.field, attempt) : error.message,
    hint: hintOfAttempt(error, attempt) ?? (error.hint_is_general ? error.hint : (HINTS[error.code] ?? "")),
  };
}
