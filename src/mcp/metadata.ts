import type { McpMetadata } from "../app/mcp-relay.ts";
import { FULL_HARNESSES, HARNESSES, HOOKED_HARNESSES } from "../harnesses/index.ts";

/** Reads the calling harness and session from a call's `_meta` and from the client's name. */
export function readMetadata(meta: Readonly<Record<string, unknown>>, client: string | undefined): McpMetadata {
  const text = (key: string) => (typeof meta[key] === "string" && meta[key]) || undefined;
  const readings = HOOKED_HARNESSES.map((harness) => ({ harness, ...HARNESSES[harness].mcp.readMeta?.(text) }));
  const first = (key: "session" | "subagent" | "call") => readings.map((reading) => reading[key]).find(Boolean);
  const named = HOOKED_HARNESSES.find((harness) => client?.toLowerCase().includes(HARNESSES[harness].mcp.name));
  return {
    harness: named ?? readings.find(({ isOwn }) => isOwn)?.harness,
    session: first("session"),
    subagent: first("subagent"),
    call: first("call"),
  };
}

const ADDED_ARGUMENTS = FULL_HARNESSES.flatMap(({ mcp }) => mcp.addedArguments ?? []);

/** Drops the arguments that a harness adds to every tool for its own use. */
export function withoutAddedArguments(given: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(given).filter(([name]) => !ADDED_ARGUMENTS.includes(name)));
}
