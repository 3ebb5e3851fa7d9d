export const CONTRACT_OPERATIONS = ["code", "uninstall", "startup"] as const;

export type ContractOperation = (typeof CONTRACT_OPERATIONS)[number];

/** What `code` requires where neither the contract nor the project names a check. Any test or lint command serves it. */
export const VERIFICATION_CHECK = "verification";

/** The check of an uninstall that only an absence can show. */
export const APPLICATION_CHECK = "application";

export const REQUIRED_CHECKS: Record<ContractOperation, readonly string[]> = {
  code: [],
  uninstall: [APPLICATION_CHECK, "helpers", "startup", "preserved-data"],
  startup: ["startup"],
};

/** The state of a path that shows one of an operation's checks, as a rule. */
export function usualEvidence(check: string): "absent" | "present" | undefined {
  if (check === "preserved-data") return "present";
  return check === APPLICATION_CHECK || check === "helpers" ? "absent" : undefined;
}

export type CommandSort = "tests" | "lint" | "types";

/** The commands that a check's name asks for, where it declares none. */
export function sortsServing(check: string): CommandSort[] {
  if (check === VERIFICATION_CHECK) return ["tests", "lint", "types"];
  if (/^tests?$/.test(check)) return ["tests"];
  if (/^(type-?check|types)$/.test(check)) return ["types"];
  return check === "lint" ? ["lint"] : [];
}

/** `inspect` is a question, which expects no proof. `read-only` was asked for outright, and denies edits. */
export type Stance = "execute" | "inspect" | "read-only";
