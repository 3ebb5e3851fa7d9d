import type { CallToolResult } from "@modelcontextprotocol/server";
import type { VouchError } from "../core/errors/errors.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Reply } from "../core/operation/operation.ts";
import { clip } from "../util/text/text.ts";
import { CALL } from "./tools.ts";

/** The lengths to which long texts are cut, tried in turn. */
const TEXT_LENGTHS = [4000, 2000, 1000, 500, 250];

/** These fields are useless unless they are whole. */
const UNCUT = ["cursor", "more", "next", "close", "worktree"];

/** Some harnesses show the model only the text and some only the structured content, so each is the whole reply. */
export function resultOf(value: object): CallToolResult {
  const text = JSON.stringify(value);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}

export function refusalOf(error: ReturnType<VouchError["toJSON"]>): CallToolResult {
  return { ...resultOf({ error }), isError: true };
}

/** Fits a reply into the limit by cutting long texts. Every field and item is kept. */
export function withLongTextsCut(reply: Reply<object>): Reply<object> {
  const whole = JSON.stringify(reply);
  if (Buffer.byteLength(whole) <= LIMITS.wholeReplyBytes) return reply;
  const message = `Long texts end in "…" where they were cut. For all of a read, repeat it through ${CALL} with full: true.`;
  const noticed = { ...reply, notices: [...reply.notices, { code: "SHORTENED", message }] };
  let text = whole;
  for (const length of TEXT_LENGTHS) {
    text = JSON.stringify(noticed, (key, value) =>
      typeof value === "string" && !UNCUT.includes(key) ? clip(value, length) : value,
    );
    if (Buffer.byteLength(text) <= LIMITS.wholeReplyBytes) break;
  }
  return text === JSON.stringify(noticed) ? reply : JSON.parse(text);
}
