import type { Origin } from "../app/mcp-relay.ts";
import { HOOKED_HARNESSES } from "../harnesses/index.ts";

/** What a harness says of itself in a call's `_meta` and in its client's name. */
export function originOf(meta: Readonly<Record<string, unknown>>, client: string | undefined): Origin {
  const text = (key: string) => (typeof meta[key] === "string" && meta[key]) || undefined;
  const [session, thread] = [text("sessionId"), text("threadId")];
  const [claudeCall, codexCall] = [text("claudecode/toolUseId"), text("callId")];
  const harness = HOOKED_HARNESSES.find((name) => client?.toLowerCase().includes(name));
  return {
    harness: harness ?? (claudeCall && "claude") ?? (thread && "codex"),
    session: session ?? thread,
    subagent: session !== undefined && thread !== session ? thread : undefined,
    call: claudeCall ?? codexCall,
  };
}
