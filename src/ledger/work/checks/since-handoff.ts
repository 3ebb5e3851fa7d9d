// Compares a task's work and its sources with what was handed off. The answer is the same for every reader.

import { tryRef } from "../../../core/input/refs.ts";
import { isPersonKey } from "../../../core/operation/caller.ts";
import type { Outdated } from "../../../core/work/work-summary.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { requireFiles } from "../../sources/sources.ts";
import { handoffBody } from "../../tasks/handoff-record.ts";
import type { Task } from "../../tasks/tasks.ts";
import { isAtVersion } from "../document/cited-sources.ts";
import { type Binding, isLive, type Quotation, usesOf, type Work } from "../document/document.ts";
import { type Draft, headOf, revisionAt, revisionsOf, rewound } from "../document/history.ts";

/** As it is stored with the handoff. */
interface Stored {
  /** Differs after each further change, so that a dismissal covers only what was seen. */
  digest: string;
  /** The files that had changed, each with its version. Only a checkout can tell, so the others go by this. */
  files: [ref: string, version: string][];
}

export interface SinceHandoff {
  handoff: number;
  outdated: Outdated | null;
  /** The column `outdated`, as it is and as it should be. */
  stored: string | null;
  toStore: string | null;
}

/** What a renewal leaves as it was: the source, and the words that are quoted or the parts that are selected. */
const unbound = (binding: Binding | Quotation | undefined) =>
  binding && ("start" in binding ? [binding.ref, (binding.words ?? binding).sha256] : { ...binding, version: null });

/** What a reviewer is asked to accept. The journal, open proposals and further rules take nothing away from it. */
const partsOf = ({ values, artifact, citations, constraints, rules, plan }: Work): string[] =>
  [
    [values, artifact, plan?.plan],
    ...citations.filter(isLive).map((citation) => ({ ...citation, source: unbound(citation.source) })),
    ...constraints.filter(isLive),
    ...rules.map((rule) => ({ ...rule, source: unbound(rule.source), selection: unbound(rule.selection) })),
  ].map((part) => fingerprint(JSON.parse(JSON.stringify(part))));

/** The quoted words may stand in a source that now denies them, which is for a person to judge. */
async function isRenewedByAgent(context: Context, { task, revision }: Draft): Promise<boolean> {
  const renewals = revisionsOf(context, task)
    .select("author")
    .where("revision", ">", revision)
    .where("act", "=", "renew");
  return (await renewals.execute()).some(({ author }) => !isPersonKey(author));
}

/** Undefined while the entry is as it was cited. This bypasses access, and reads no text. */
async function changeOfEntry({ db }: Context, { ref, version }: Binding): Promise<string | undefined> {
  const { type, id = 0 } = tryRef(ref) ?? {};
  const entry = await db
    .selectFrom("entries")
    .select(["status", "version"])
    .where("type", "=", type as "note")
    .where("number", "=", id)
    .executeTakeFirst();
  const isSame = entry?.status === "current" && entry.version === Number.parseInt(version, 10);
  return isSame ? undefined : `${entry?.status} ${entry?.version}`;
}

/**
 * A file that the task itself changed differs in any checkout that lacks the change. So it is compared only where
 * `hasChange` says that the caller's has it.
 */
export async function compareWithHandoff(context: Context, task: Task, hasChange = false): Promise<SinceHandoff> {
  const latest = context.db.selectFrom("handoffs").where("task_id", "=", task.id).orderBy("id", "desc").limit(1);
  const row = await latest.select(["id", "body", "at", "outdated"]).executeTakeFirstOrThrow();
  const { work: summary, code } = handoffBody(row);
  const head = await headOf(context, task);
  const then = await rewound(context, head, summary?.checkedRevision ?? (await revisionAt(context, task, row.at)));
  const parts = partsOf(head.work);
  const edited = partsOf(then.work).some((part) => !parts.includes(part)) || (await isRenewedByAgent(context, then));

  const handedOff = new Set(usesOf(then.work).map(({ id }) => id));
  const bindings = usesOf(head.work).flatMap(({ id, binding }) => (handedOff.has(id) ? binding : []));
  requireFiles(
    context,
    bindings.flatMap(({ ref }) => tryRef(ref) ?? []),
  );
  const known = new Map(row.outdated === null ? [] : (JSON.parse(row.outdated) as Stored).files);
  const [files, entries] = [new Map<string, string>(), new Map<string, string>()];
  for (const binding of bindings) {
    const { ref, version } = binding;
    const { type, path } = tryRef(ref) ?? {};
    if (type !== "file") {
      const change = await changeOfEntry(context, binding);
      if (change) entries.set(ref, change);
      continue;
    }
    const isOwn = !hasChange && code?.changes.some((change) => change.path === path);
    const read = isOwn ? undefined : context.files?.find(([asked]) => asked === path);
    if (read?.[1] && isAtVersion(read[1], version)) continue;
    const now = read ? (read[1]?.version ?? "gone") : (known.get(ref) ?? version);
    if (now !== version) files.set(ref, now);
  }

  const sources = unique([...entries.keys(), ...files.keys()]);
  const outdated = edited || sources.length > 0 ? { edited, sources } : null;
  const stored: Stored = { digest: fingerprint([edited && parts, [...entries.values()]]), files: [...files] };
  return { handoff: row.id, outdated, stored: row.outdated, toStore: outdated && JSON.stringify(stored) };
}
