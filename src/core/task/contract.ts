export const CONTRACT_OPERATIONS = ["code", "generic", "uninstall", "startup"] as const;

export type ContractOperation = (typeof CONTRACT_OPERATIONS)[number];

/** What `code` requires where neither the contract nor the project names a check. Any test or lint command serves it. */
export const VERIFICATION_CHECK = "verification";

/** The check of an uninstall that the application is gone. Only an absent path can show it. */
export const APPLICATION_CHECK = "application";

export const REQUIRED_CHECKS: Record<ContractOperation, readonly string[]> = {
  code: [],
  generic: [VERIFICATION_CHECK],
  uninstall: [APPLICATION_CHECK, "helpers", "startup", "preserved-data"],
  startup: ["startup"],
};

/** Whether a path must normally be absent or present in order to show this check of an uninstall. */
export function usualEvidence(check: string): "absent" | "present" | undefined {
  if (check === "preserved-data") return "present";
  return check === APPLICATION_CHECK || check === "helpers" ? "absent" : undefined;
}

export type CommandCategory = "tests" | "lint" | "types";

/** The categories of command that a check's name implies, where vouch.toml gives it no command. */
export function categoriesImpliedBy(check: string): CommandCategory[] {
  if (check === VERIFICATION_CHECK) return ["tests", "lint", "types"];
  if (/^tests?$/.test(check)) return ["tests"];
  if (/^(type-?check|types)$/.test(check)) return ["types"];
  return check === "lint" ? ["lint"] : [];
}

/** The categories of command that can show the check without a reviewer, where its holder chooses the command. */
export function categoriesProving(check: string): CommandCategory[] {
  if (REQUIRED_CHECKS.uninstall.includes(check)) return [];
  if (categoriesImpliedBy(check).length > 0) return categoriesImpliedBy(check);
  return /lint|type|format|style|static|build|compile/.test(check) ? ["tests", "lint", "types"] : ["tests"];
}

/**
 * `inspect` follows a question, and expects no proof. `read-only` follows a request to change nothing, and denies
 * edits.
 */
export type SessionMode = "execute" | "inspect" | "read-only";
