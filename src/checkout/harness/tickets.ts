import { rmSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../files.ts";
import type { Checkout } from "../locate.ts";
import { digest, readRecord, recordsOf, writeRecord } from "./records.ts";
import type { Sighting } from "./worktree-records.ts";

// An MCP server cannot see which session or subagent is calling. The hook before the call can, and leaves word of it.

export interface Ticket extends Sighting {
  /** The name and session that the harness was started under, which some do not pass on to their servers. */
  actor: string | undefined;
  seat: string | undefined;
  worktree: string;
}

const fileOf = (checkout: Checkout, call: string) => join(recordsOf(checkout), `ticket-${digest(call)}`);

export function leaveTicket(checkout: Checkout, call: string, ticket: Ticket): void {
  writeRecord(fileOf(checkout, call), ticket);
}

export function takeTicket(checkout: Checkout, call: string): Ticket | undefined {
  const ticket = readRecord<Ticket>(fileOf(checkout, call));
  if (ticket) unlessDiskFails(() => rmSync(fileOf(checkout, call)));
  return ticket;
}
