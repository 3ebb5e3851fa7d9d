import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { type Caller, isActorName } from "../../core/operation/caller.ts";
import { HARNESSES, harnessNamed } from "../../harnesses/index.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Checkout } from "../repository/repository.ts";
import { machineName } from "./machine.ts";
import { type HarnessIdentity, lastHookIdentity } from "./worktree-records.ts";

export interface IdentityOptions {
  /** Act as an agent of this name. */
  as?: string | undefined;
  /** The harness that is calling, if its environment does not say. */
  agent?: string | undefined;
  session?: string | undefined;
}

/**
 * Works out who is calling: an agent that gives a name, or else a harness, or else the person. `reported` is the
 * identity from a hook or an MCP call, which overrides the environment.
 */
export async function identifyCaller(
  options: IdentityOptions,
  env: Environment,
  {
    checkout,
    space,
    reported,
  }: { checkout: Checkout | null; space: string | null; reported: HarnessIdentity | undefined },
  person: () => Promise<string>,
): Promise<Caller> {
  const named = checked("actor", options.as ?? (env.VOUCH_ACTOR || undefined));
  const given = checked("harness", options.agent);
  // An agent that gives a name is one caller, whichever sessions of a harness it runs in.
  const detected =
    named === undefined || given !== undefined ? (reported ?? detectHarness(env, checkout, given)) : undefined;
  const harness = checked("harness", detected?.harness) ?? null;
  const session =
    checked(
      "session",
      options.session ?? ((named && env.VOUCH_SESSION) || undefined) ?? detected?.session ?? undefined,
    ) ?? null;
  const subagent = (session === detected?.session && checked("subagent", detected.subagent ?? undefined)) || null;

  const place = { machine: machineName(env), worktree: checkout?.root ?? null, space };
  const agent = named ?? harness ?? (session === null ? undefined : "agent");
  if (agent !== undefined) return { kind: "agent", name: agent, harness, session, subagent, ...place };
  return { kind: "person", name: await person(), harness: null, session: null, subagent: null, ...place };
}

/** Detects the harness from the environment, and fills in the rest from the last hook call in this worktree. */
export function detectHarness(
  env: Environment,
  checkout: Checkout | null,
  given?: string,
): HarnessIdentity | undefined {
  const shown = Object.entries(HARNESSES).flatMap(([name, { variables }]) =>
    variables.markers.some((marker) => env[marker]) ? name : [],
  );
  const candidates = given === undefined ? shown : [given];
  if (candidates[0] === undefined) return undefined;
  const last = checkout ? lastHookIdentity(checkout) : undefined;
  // A harness that was started by another has the variables of both, so the last hook call decides.
  const hooked = last && candidates.includes(last.harness) ? last : undefined;
  const harness = hooked?.harness ?? candidates[0];
  const variables = harnessNamed(harness)?.variables;
  const variable = variables?.session?.find((name) => env[name]);
  const session = (variable && env[variable]) || hooked?.session || null;
  if (variables?.hidesSubagents && hooked?.subagent && session !== hooked.session) return hooked;
  const thread = variables?.thread && env[variables.thread];
  if (thread) return { harness, session, subagent: thread === session ? null : thread };
  return { harness, session, subagent: hooked?.session === session ? hooked.subagent : null };
}

function checked(what: string, name: string | undefined): string | undefined {
  const trimmed = name?.trim();
  if (trimmed === undefined) return undefined;
  if (isActorName(trimmed)) return trimmed;
  const hint = `Use 1 to ${LIMITS.nameLength} characters on one line; "me", "my-agent" and "open" are reserved.`;
  throw new VouchError("invalid_input", `That is not a usable ${what} name.`, hint);
}
