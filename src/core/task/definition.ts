export const AUTONOMY_LEVELS = ["autonomous", "checked", "supervised"] as const;

export type Autonomy = (typeof AUTONOMY_LEVELS)[number];

/** What a definition says of one kind of work. */
export interface DefinitionTerms {
  purpose: string;
  tools: string[];
  /** These three lists are the definition's `acceptance`, sorted by kind. */
  checks: string[];
  reviews: string[];
  criteria: string[];
  /** Globs of the paths that may change. Null for all. */
  scope: string[] | null;
  outputs: string[];
  autonomy: Autonomy;
  /** The check that must pass before a version is verified. */
  verify_with: string | null;
}

/** A `*` at the end matches any rest of a tool's name. */
export const TOOL_PATTERN = /^tool:(?:[\w.-]{1,128}\*?|\*)$/;

/** A definition's name, and perhaps a version of it. */
export const DEFINITION_REFERENCE = /^([a-z0-9][a-z0-9._-]{0,39})(?:@(?:note:)?([1-9]\d{0,8}))?$/;

/** Harnesses differ in how many underscores join an MCP server's name to its tool's. */
const comparable = (tool: string) => tool.replace(/_+/g, "_");

export function coversTool(patterns: readonly string[], tool: string): boolean {
  return patterns
    .map(comparable)
    .some((pattern) =>
      pattern.endsWith("*") ? comparable(tool).startsWith(pattern.slice(0, -1)) : pattern === comparable(tool),
    );
}

/** Sessions that `vouch worker` starts have ids that begin so. */
export const WORKER_SESSION = "worker:";

export const isWorker = ({ session }: { session: string | null }): boolean =>
  session?.startsWith(WORKER_SESSION) ?? false;
