// What some tables need beyond the rewriting that the catalogue describes.

import { parseRef, tryPath, tryRef } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Table } from "../../store/catalogue.ts";
import type { Row } from "../../store/store.ts";
import { deltaBetween } from "../../util/text/make-delta.ts";
import { writesEverywhere } from "../access/write-access.ts";
import { assetsAt } from "../entries/entries.ts";
import { refKey } from "../entries/links.ts";
import type { FieldChange } from "../events/events.ts";
import { wordsOf } from "../tasks/model-reviews.ts";
import { loadTask } from "../tasks/tasks.ts";
import { bindQuotedTexts } from "./quotations.ts";
import { type Arrival, newName, newReport } from "./rewrite.ts";

/** A row whose JSON columns are parsed. */
// biome-ignore lint/suspicious/noExplicitAny: each JSON column has a shape of its own
type Parsed = Record<string, any>;

/** Gives the changes to a rewritten row, or null to leave it out. `old` is the row as it arrived. */
type Adjustment = (row: Parsed, old: Parsed) => Parsed | null | Promise<Parsed | null>;

/** Replies spread a handoff's body and an event's data over who made it, so those must not say so themselves. */
const unattributed = ({ id, type, by, at, ...rest }: Parsed): Parsed => rest;

export function adjustments(arrival: Arrival, parents: Map<number, number>): Partial<Record<Table, Adjustment>> {
  const { context, ids, self } = arrival;
  const { db, caller, now, settings } = context;
  const contracts = new Map<number, number | null>();
  const newWords = new Map<string, string>();
  const assets = new Set<number>();
  const restrictions = new Map<number, Pick<Row<"tasks">, "audience" | "level" | "space">>();
  let newer = { entry_id: 0, body: "" };

  /** Sessions' contracts stay behind. Evidence from before a task's last one gets an id that none has. */
  const underContract: Adjustment = (_, { task_id, contract_id }) => ({
    contract_id: contract_id === (contracts.get(task_id) ?? null) ? null : 0,
  });
  const withQuotations: Adjustment = async (row) => {
    await bindQuotedTexts(context, row, ids.inProse);
    return {};
  };

  /** A note on a task that came before keeps the restriction that the task had there, whatever it has here by now. */
  async function onTask(row: Parsed, old: Parsed): Promise<Parsed> {
    const there = restrictions.get(old.task_id);
    if (!there || ids.isNew("tasks", old.task_id)) return { space: there?.space ?? row.space };
    const { space } = await loadTask(context, row.task_id);
    const audiences = new Set([row.audience, there.audience].filter(Boolean));
    const audience = audiences.size > 1 ? actorKey(caller) : ([...audiences][0] ?? null);
    return { space, audience, level: Math.max(row.level, there.level) };
  }

  /** A second asset at a path would make that path ambiguous for the whole team. */
  async function freePath({ path, space, status }: Parsed): Promise<string | null> {
    if (path === null || status === "retired" || (await assetsAt(context, path, [space])).length === 0) return path;
    const other = tryPath(`${caller.name}/${path}`) ?? `brought/${path}`;
    context.tell("PATH_TAKEN", `An asset here has the path ${path}, so yours is under ${other}.`);
    return freePath({ path: other, space, status });
  }

  return {
    tasks(row, old) {
      restrictions.set(old.id, row as Row<"tasks">);
      contracts.set(old.id, old.contract_id);
      newWords.set(wordsOf(old as Row<"tasks">), wordsOf(row as Row<"tasks">));
      if (row.parent_id !== null && ids.isNew("tasks", old.id)) parents.set(row.id, row.parent_id);
      const [name, note = "note:0"] = old.definition?.split("@") ?? [];
      return {
        parent_id: null,
        contract_id: null,
        definition: name === undefined ? null : `${name}@${ids.refOf(note) ?? "note:0"}`,
        accepted_at: old.assignee === self ? old.accepted_at : null,
      };
    },
    // The key holds the ids of the task and of the first one of its import.
    origins: ({ key, task_id }) => ({
      key: key
        .split(" ")
        .map((part: string, at: number) => (at === 0 || at === 3 ? (ids.idOf("tasks", part) ?? task_id) : part))
        .join(" "),
    }),
    dependencies: ({ after_id }) => (after_id === null ? null : {}),
    claims(row, old) {
      const goesOn = old.name === self && old.kind === "person" && !settings["policy.agents_only"];
      return { ended_at: row.ended_at ?? (goesOn ? null : now), renewed_at: Math.min(row.renewed_at, now) };
    },
    runs: underContract,
    watched_paths: underContract,
    handoffs: ({ body }) => ({ body: unattributed(body) }),
    diffs: ({ handoff_id }) => (handoff_id === null ? null : {}),
    reviews: ({ inputs, remarks }, old) => ({
      // A remark quotes its line as it is in the file.
      remarks: remarks?.map((remark: Parsed, at: number) => ({ ...remark, text: old.remarks[at].text })) ?? null,
      inputs: Object.fromEntries(Object.entries(inputs).map(([concern, state]) => [ids.inProse(concern), state])),
    }),
    alterations: async ({ key }) =>
      (await db.selectFrom("alterations").select("id").where("key", "=", key).executeTakeFirst()) ? null : {},
    async approvals({ key, actor, at, space }, { task_id }) {
      const same = db.selectFrom("approvals").select("id").where("key", "=", key).where("actor", "=", actor);
      if (task_id === null && (await same.where("at", "=", at).executeTakeFirst())) return null;
      const own = restrictions.get(task_id)?.space ?? arrival.spaceFor(null);
      return { space: space ?? (writesEverywhere(context) ? null : own) };
    },
    async entries(row, old) {
      if (row.type === "asset") assets.add(row.id);
      const placed = { ...row, ...(await onTask(row, old)) };
      const earlier = (id: number | null) => (id !== null && id < row.id ? id : null);
      return {
        ...placed,
        number: row.type === "task" ? row.task_id : parseRef(ids.refOf(`${old.type}:${old.number}`) ?? "").id,
        session_id: null,
        parent_id: earlier(row.parent_id),
        replaces_id: earlier(row.replaces_id),
        path: await freePath(placed),
        detail: row.detail?.asset ? { asset: ids.idOf("entries", row.detail.asset) ?? 0 } : row.detail,
      };
    },
    versions({ entry_id, body: given }, { content_base64: bytes = null }) {
      // A file stays as it is, byte for byte.
      const body = assets.has(entry_id) ? given : ids.inProse(given);
      const stored = newer.entry_id === entry_id ? JSON.stringify(deltaBetween(newer.body, body)) : body;
      newer = { entry_id, body };
      return {
        body: stored,
        bytes,
        size: bytes === null ? Buffer.byteLength(body) : Buffer.byteLength(bytes, "base64"),
      };
    },
    links({ role, target }) {
      if (role === "mention") return { target: newName(arrival, target) };
      if (role !== "report" && (/^\d+$/.test(target) || tryRef(target)?.id === undefined)) return {};
      const ref = role === "report" ? newReport(ids, target) : ids.inField(target);
      if (parseRef(ref).id === 0) return null;
      return { target: role === "attachment" ? ref : refKey(ref) };
    },
    // A correction is a later report, which also rules out a cycle.
    reports: ({ id, revised_by }) => ({ revised_by: revised_by > id ? revised_by : null }),
    events({ type, data, task_id, entry_id }, old) {
      if ((task_id ?? entry_id) === null) return null;
      const own = unattributed(data);
      if (type === "handed_off") own.handoff = ids.idOf("handoffs", data.handoff) ?? Number.NaN;
      if (type === "edited")
        own.changes = (old.data.changes as FieldChange[]).map(({ field, from, to }, at) => {
          const linked = (refs: unknown): unknown =>
            Array.isArray(refs) ? refs.map(linked) : refs && ids.inField(refs as string);
          return ["after", "parent"].includes(field) ? { field, from: linked(from), to: linked(to) } : data.changes[at];
        });
      return Number.isNaN(own.handoff) ? null : { data: own };
    },
    works: withQuotations,
    revisions: withQuotations,
    opinions: ({ after_review, report }) => ({
      after_review: ids.idOf("reviews", after_review) ?? 0,
      report: report && { ...report, words: newWords.get(report.words) ?? report.words },
    }),
  };
}
