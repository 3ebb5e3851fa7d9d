import { randomUUID } from "node:crypto";
import { PART_LENGTH } from "../../core/operation/protocol.ts";
import { withTexts } from "../../core/secrets/in-values.ts";
import { hasUnusualWord } from "../../core/secrets/plain-words.ts";
import type { Grants } from "../../ledger/bring/pack.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import { isObject } from "../../util/json/json.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** An environment file may hold a commit or a folder, and proof would break if those were masked. */
const isHashOrPlace = (field: string, text: string) =>
  /^(path|file|worktree|machine|branch)$/.test(field) ||
  (/^(commit|tree|base|head|snapshot|source|before|after|sha256)$/.test(field) && /^[0-9a-f]{32,64}$/.test(text));

/** A replacer for `JSON.stringify`. The first release stored what it was given, so any text or key may hold a secret. */
function masking(mask: (text: string) => string) {
  const masked = (text: string) => (hasUnusualWord(text) ? mask(text) : text);
  const keys = new Map<string, string>();
  const maskedKey = (key: string) => keys.get(key) ?? keys.set(key, masked(key)).get(key);
  return (field: string, value: unknown): unknown => {
    if (typeof value === "string")
      return isHashOrPlace(field, value) ? value : withTexts({ [field]: value }, () => true, masked)[field];
    if (!isObject(value as never)) return value;
    return Object.fromEntries(Object.entries(value as object).map(([key, inner]) => [maskedKey(key), inner]));
  };
}

/** Sends one state of the local ledger to the team's, in parts that each fit in a request. */
export async function sendRows(workspace: Workspace, local: LedgerClient, team: LedgerClient, grants: Grants) {
  const attempt = randomUUID().replaceAll("-", "");
  const { maskProse } = await workspace.secrets();
  let [text, parts, isMasked, done] = ["", 0, false, 0];
  const replacer = masking((given) => {
    const masked = maskProse(given);
    isMasked ||= masked !== given;
    return masked;
  });

  async function sendPart(): Promise<void> {
    const most = text.slice(0, PART_LENGTH);
    const part = most.isWellFormed() ? most : most.slice(0, -1);
    text = text.slice(part.length);
    await team.call("store_part", { attempt, number: parts++ }, { measured: { part } });
    workspace.onProgress?.({ type: "transferring", stage: "writing", unit: "rows", done, total: undefined });
  }

  const { last, notices } = await local.call("pack_ledger", grants, {
    async measured(rows) {
      for (const row of rows) text += `${JSON.stringify(row, replacer)}\n`;
      done += rows.length;
      while (text.length >= PART_LENGTH) await sendPart();
    },
  });
  if (text !== "") await sendPart();
  return { sent: { attempt, parts, last }, isMasked, notices };
}
