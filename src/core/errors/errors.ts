// The errors and notices that a call can end with, each under a stable code.

import { clipEscaped } from "../../util/text/escape.ts";

/** Why Vouch refused or broke. Programs match on these; the wording of messages may change. */
export type ErrorCode =
  | "invalid_input"
  | "invalid_config"
  | "not_found"
  | "no_repository"
  | "no_ledger"
  | "no_task"
  | "ambiguous_task"
  | "nothing_ready"
  | "wrong_status"
  | "dependency_cycle"
  | "dependency_unfinished"
  | "held_by_another"
  | "assigned_to_another"
  | "not_holder"
  | "not_allowed"
  | "unauthenticated"
  | "wrong_ledger"
  | "server_too_old"
  | "too_large"
  | "rate_limited"
  | "cannot_listen"
  | "proof_required"
  | "invalid_definition"
  | "not_in_force"
  | "not_capable"
  | "too_soon"
  | "SHARE_OWED"
  | "conflict"
  | "not_published"
  | "quote_not_found"
  | "too_many"
  | "command_mismatch"
  | "not_proof"
  | "program_not_found"
  | "no_sandbox"
  | "no_profile"
  | "over_budget"
  | "model_failed"
  | "run_held"
  | "git_failed"
  | "github_failed"
  | "checkout_changed"
  | "interrupted"
  | "file_unreadable"
  | "read_only"
  | "disk_full"
  | "output_failed"
  | "ledger_busy"
  | "ledger_damaged"
  | "ledger_too_new"
  | "ledger_unreachable"
  | "unsupported_runtime"
  | "internal";

/** Together these keep a refusal within the limit of a reply, whatever it quotes. */
const [MESSAGE_BYTES, HINT_BYTES] = [5000, 2500];

/** What lets an interface put a refusal in its own words. */
export interface ErrorDetails {
  /** The input at fault, and what is wrong with it, as in `["labels", "0"]` and "must not be empty". */
  field?: { path: string[]; problem: string };
  /** Set where the hint names no command, flag or field, and so holds in every interface. */
  hint_is_general?: boolean;
}

/** The options of an error whose hint holds in every interface. */
export const GENERAL_HINT = { details: { hint_is_general: true } };

/** The one error that Vouch throws: what went wrong, and what to try next. */
export class VouchError extends Error {
  override readonly name = "VouchError";
  readonly code: ErrorCode;
  readonly hint: string;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, hint: string, options?: ErrorOptions & { details?: ErrorDetails }) {
    super(clipEscaped(message, MESSAGE_BYTES), options);
    this.code = code;
    this.hint = clipEscaped(hint, HINT_BYTES);
    this.details = options?.details ?? {};
  }

  toJSON(): { code: ErrorCode; message: string; hint: string } {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** The `code` that Node and the database drivers put on their errors, or "". */
export function systemCode(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function diskFull(where: string, cause?: unknown): VouchError {
  return new VouchError("disk_full", `There is no room to write ${where}.`, "Free some disk space, then try again.", {
    cause,
  });
}

export function readOnly(where: string, cause?: unknown): VouchError {
  const hint = "Make it writable. In a sandbox, add the ledger's folder to the writable paths.";
  return new VouchError("read_only", `Cannot write to ${where}.`, hint, { cause });
}

export function modelFailed(message: string): VouchError {
  const hint = "No answer was kept. Ask again, or with another profile, a lower effort or a larger max_tokens.";
  return new VouchError("model_failed", message, hint);
}

/** Turns anything thrown into a `VouchError`, so that no caller meets a bare system error. */
export function toVouchError(error: unknown): VouchError {
  if (error instanceof VouchError) return error;
  const path = error instanceof Error && "path" in error ? String(error.path) : undefined;
  switch (systemCode(error)) {
    case "ENOSPC":
    case "EDQUOT":
    case "EFBIG":
      return diskFull(path ?? "a file", error);
    case "EROFS":
    case "EACCES":
    case "EPERM":
      return readOnly(path ?? "the disk", error);
    default:
      return new VouchError(
        "internal",
        `Unexpected failure: ${messageOf(error)}`,
        "This may be a bug in Vouch. Set VOUCH_DEBUG=1 to see where it happened.",
        { cause: error },
      );
  }
}

/** Stops an export whose output has been closed, as after `| head`. It is not reported as a failure. */
export class OutputClosed extends Error {}
