import { hostname } from "node:os";
import type { Caller } from "../core/caller.ts";
import { VouchError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { Environment } from "./git.ts";

export interface IdentityOptions {
  /** Act as an agent of this name. */
  as?: string | undefined;
  /** The harness that is calling, where its environment does not say. */
  agent?: string | undefined;
  session?: string | undefined;
}

/** How each harness marks the shells that it starts, and where it names the session. */
const HARNESSES = [
  { name: "claude", signs: ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"], sessions: ["CLAUDE_CODE_SESSION_ID"] },
  {
    name: "codex",
    signs: ["CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SANDBOX"],
    sessions: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  },
  { name: "gemini", signs: ["GEMINI_CLI", "GEMINI_SESSION_ID"], sessions: [] },
  { name: "cursor", signs: ["CURSOR_AGENT"], sessions: [] },
];

/** Who is calling: a named agent, else the harness that shows itself, else the person. */
export async function identify(
  options: IdentityOptions,
  env: Environment,
  { worktree, space }: Pick<Caller, "worktree" | "space">,
  person: () => Promise<string>,
): Promise<Caller> {
  const named = checked("actor", options.as ?? (env.VOUCH_ACTOR || undefined));
  // A name is a whole identity, so the harness around a named agent does not split it into sessions.
  const sensed = named === undefined ? HARNESSES.find(({ signs }) => signs.some((sign) => env[sign])) : undefined;
  const harness = checked("harness", options.agent) ?? sensed?.name ?? null;
  const sessionVariable = HARNESSES.find(({ name }) => name === harness)?.sessions.find((variable) => env[variable]);
  const session = checked("session", options.session ?? (sessionVariable && env[sessionVariable])) ?? null;

  const place = { machine: hostname(), worktree, space };
  const agent = named ?? harness ?? (session === null ? undefined : "agent");
  if (agent !== undefined) return { kind: "agent", name: agent, harness, session, ...place };
  return { kind: "person", name: await person(), harness: null, session: null, ...place };
}

function checked(what: string, name: string | undefined): string | undefined {
  const trimmed = name?.trim();
  if (trimmed === undefined) return undefined;
  const reserved = ["me", "open", "my-agent"].includes(trimmed);
  if (
    trimmed !== "" &&
    trimmed.length <= LIMITS.nameLength &&
    /^[ -\uffff]*$/.test(trimmed) &&
    trimmed.isWellFormed() &&
    !reserved
  )
    return trimmed;
  const hint = `Use 1 to ${LIMITS.nameLength} characters on one line; "me", "my-agent" and "open" are reserved.`;
  throw new VouchError("invalid_input", `That is not a usable ${what} name.`, hint);
}
