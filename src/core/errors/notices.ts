// What a reply tells the caller beside its answer.

/** Programs match on these, and inboxes store them. The wording of messages may change. */
export const NOTICE_CODES = [
  // Tasks and claims
  "APPROVED",
  "ASSIGNED",
  "BLOCKED",
  "CANCELLED",
  "CLAIM_MOVED",
  "COVERAGE_UNKNOWN",
  "CO_CLAIMANT",
  "DECLINED",
  "DEPENDENCY_UNFINISHED",
  "DEPENDENTS_WAIT",
  "DETACHED",
  "EDITED",
  "FAILED",
  "HANDOFF",
  "OPEN_SUBTASKS",
  "READY",
  "REJECTED",
  "RELEASED",
  "REOPENED",
  "STARTED",
  "TAKEN",
  "TRIAGE",
  // Reminders
  "BLOCK_UNHEARD",
  "TASK_IDLE",
  "TASK_UNSTARTED",
  // Proof
  "FAILS_AT_BASE",
  "FLAKY",
  "NEEDS_REVIEW",
  "NOT_IN_CHECKOUT",
  "NOT_RECORDED",
  "RETRIED",
  "START_UNKNOWN",
  "NOT_REQUIRED",
  "PASSED_ELSEWHERE",
  "PROOF_RESET",
  "REGRESSED",
  "REVIEW",
  "SHALLOW_CLONE",
  "UNCOMMITTED_TESTS",
  "UNDECLARED_CHECK",
  "UNPUSHED_BASE",
  "NOT_INSTALLED",
  "OTHER_SUITE",
  "WORK_FINDINGS",
  // Landing
  "LANDING_REFUSED",
  "LEFT_OUT",
  "MEETS_UNLANDED",
  "NOT_VERIFIED",
  "TAKEN_ALONG",
  // Definitions
  "DEFINED",
  "DEFINITION_UNPARSED",
  "DEFINITION_UNVERIFIED",
  "NOT_CAPABLE",
  "OUT_OF_FORCE",
  "VERIFIED",
  "VERIFY",
  // Notes, messages and the inbox
  "DISPUTED",
  "HANDLED",
  "HANDLED_WITHOUT_ANSWER",
  "MENTION",
  "MORE_NEWS",
  "NEEDS_DECISION",
  "NOTE",
  "NOTES_WAIT",
  "NOT_LISTENING",
  "NOT_REACHED",
  "PROPOSAL",
  "PROPOSAL_SETTLED",
  "PROPOSED",
  "REPLACED",
  "REPLY",
  "SHARE_OWED",
  "SOURCE_CHANGED",
  "UNKNOWN_NAME",
  "WAITS_ELSEWHERE",
  "WAKES_NOBODY",
  // Search, and replies that are cut
  "PARTLY_INDEXED",
  "PARTLY_LINKED",
  "SHORTENED",
  "TERM_IGNORED",
  // Access and sessions
  "AGENTS_REMAIN",
  "ATTACHMENT_RESTRICTED",
  "INSPECTION_ENDED",
  "LABEL_RAISED",
  "NO_GRANTS",
  "SECRET_MASKED",
  "WORDS_RESTRICTED",
  // Models and document review
  "NESTED_NOTES",
  "NO_NOTES",
  "NO_PAIRS",
  "PLAIN_RECAP",
  "PUT_ASIDE",
  "SPACE_BRAIN_BASIC",
  "SPACE_BRAIN_LOW",
  "UNHELD",
  "UNKNOWN_GATE",
  "UNPUBLISHED",
  // Import, export and erasure
  "ALREADY_RESTORED",
  "BACKUPS_ERASED",
  "STILL_IN_CHECKOUT",
  "SAME_CONTENT",
  "CONTENT_LEFT_OUT",
  "FORMER_ID",
  "HELD_BY_GATE",
  "NOT_IMPORTED",
  "NOT_SCRUBBED",
  "OTHER_SPELLING",
  "OWNER_RESTORED",
  "PATH_TAKEN",
  "READABLE_ONLY",
  "RESTRICTED_LEFT_OUT",
  "WORK_WITHHELD",
  // Setting up
  "LOCAL_LEDGER",
  "NOT_ON_PATH",
  "NO_AGENT_TOKEN",
  "NO_CHECKS",
  "NO_REPOSITORY",
  "OVERRIDDEN",
  "OWN_SERVER",
] as const;

export type NoticeCode = (typeof NOTICE_CODES)[number];

/** The codes of the reminders that fall due while a task stands still. */
export type ReminderCode = Extract<NoticeCode, "TASK_IDLE" | "TASK_UNSTARTED" | "BLOCK_UNHEARD">;

/** Something that the caller should know, beside the answer. */
export interface Notice {
  code: NoticeCode;
  message: string;
  /** The command that deals with it, where there is one. */
  next?: string;
}
