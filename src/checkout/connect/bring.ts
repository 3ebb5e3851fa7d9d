// Offers to bring the clone's own ledger to the one that it is connected to, and does so.

import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import { plural, someOf } from "../../util/text/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { sendRows } from "./send-rows.ts";

export interface BringInput {
  bring?: boolean | undefined;
  space?: string | undefined;
  dry_run?: boolean | undefined;
}

export interface OwnLedger {
  /** What the team's ledger lacked, as in "3 tasks, 1 note". Null if it lacked nothing. */
  contents: string | null;
  /** Whether this call brought that. */
  brought: boolean;
  /** The old and new id of each task, note, message, chronicle entry and asset that has ever been brought. */
  ids: { from: string; to: string }[];
}

const NOUNS = { task: "task", note: "note", msg: "message", chronicle: "chronicle note", asset: "asset" };

function contentsOf(entries: readonly { type: string }[]): string | null {
  const counts = Object.entries(NOUNS).flatMap(([type, noun]) => {
    const { length } = entries.filter((entry) => entry.type === type);
    return length === 0 ? [] : plural(length, noun);
  });
  return counts.join(", ") || null;
}

export async function bring(
  workspace: Workspace,
  { local, team }: Record<"local" | "team", LedgerClient>,
  { bring: isWanted, space, dry_run }: BringInput,
): Promise<Reply<OwnLedger>> {
  const { ledger, name: self } = await local.call("identify", {}, { rehearse: true });
  const { grants } = await team.call("plan_bringing", { ledger });
  const { entries, spaces, withheld } = await local.call("outline_ledger", grants);
  const source = { ledger, since: entries[0]?.at };
  const plan = await team.call("plan_bringing", source);
  const matched = ({ earlier }: typeof plan) => {
    const known = new Map(earlier.map((id) => [`${id.old_ref} ${id.made_at}`, id]));
    return entries.map((entry) => ({ ...entry, there: known.get(`${entry.ref} ${entry.at}`) }));
  };
  const before = matched(plan);
  const contents = contentsOf(before.filter(({ there }) => !there));
  const changed = before
    .filter(({ there, revision }) => (there?.revision ?? revision) !== revision)
    .map(({ ref }) => ref);
  const notices = leftBehind(withheld, changed);
  const reply = (all: typeof before, brought: boolean) => {
    const byType = all.toSorted((a, b) => Object.keys(NOUNS).indexOf(a.type) - Object.keys(NOUNS).indexOf(b.type));
    return {
      contents,
      brought,
      ids: byType.flatMap(({ ref, there }) => (there?.revision == null ? [] : { from: ref, to: there.ref })),
      notices,
    };
  };
  if (contents === null) return reply(before, false);

  const question = `This clone's own ledger has ${contents}. Bring them to the team's, under new ids?`;
  const mayAsk = isWanted === undefined && !dry_run && workspace.caller.kind === "person";
  const isAgreed = isWanted || (mayAsk && (await workspace.ask?.(question)));
  if (!isAgreed && !dry_run) return reply(before, false);

  const input = { ...source, self, spaces, space };
  // With no parts this only asks whether the caller may, so that nothing is sent in vain.
  await team.call("add_brought", { ...input, attempt: "none", parts: 0, last: {} }, { rehearse: true });
  if (dry_run) return reply(before, false);

  try {
    const { sent, isMasked, notices: ofPacking } = await sendRows(workspace, local, team, grants);
    notices.push(...ofPacking, ...(isMasked ? [MASKED] : []));
    notices.push(...(await team.call("add_brought", { ...input, ...sent })).notices);
  } finally {
    workspace.onProgress?.({ type: "transferred" });
  }
  return reply(matched(await team.call("plan_bringing", source)), true);
}

const MASKED: Notice = {
  code: "SECRET_MASKED",
  message: "Secrets were replaced by [masked …] on the way. The clone's own ledger still holds them.",
};

function leftBehind(withheld: number, changed: string[]): Notice[] {
  const messages = [
    withheld > 0 &&
      `What you may not read, in the clone's own ledger or in the team's, stays behind: ${plural(withheld, "item")}.`,
    changed.length > 0 &&
      `Changes made in the clone's own ledger after they were brought stay there: ${someOf(changed)}.`,
  ];
  return messages.flatMap((message) => (message ? { code: "LOCAL_LEDGER" as const, message } : []));
}
