import type { ActorKey } from "../core/operation/caller.ts";
import type { Row, Tables } from "./schema.ts";

// Every table and column, as data. Export, restore, erasure and the check of references all go by it, and it does not
// compile while it lacks anything that `Tables` has.

/** These belong to one database and not to what it records: they serve its callers, or say which ledger it is. */
type Local = "ledger_format" | "identity" | "tokens" | "replays" | "parts" | "shown_keys";

export type Table = Exclude<keyof Tables, Local>;

/**
 * A column's kind. A table's name means the id of one of its rows, `actor` an `ActorKey`, and `name` an actor's name.
 */
export type Kind = "int" | "long" | "time" | "real" | Table | "text" | "json" | "actor" | "name";

type KindOf<Value> = [Value] extends [number]
  ? "int" | "long" | "time" | "real" | Table
  : [Value] extends [ActorKey]
    ? "actor"
    : "text" | "json" | "name";

type Declared<Value> = null extends Value ? `${KindOf<NonNullable<Value>>}?` : KindOf<Value>;

interface Listing<T extends Table> {
  /** The columns that identify the rows and order them. */
  key: readonly (keyof Row<T> & string)[];
  columns: { [Name in keyof Row<T>]: Declared<Row<T>[Name]> };
}

/** A table comes after those that it refers to. */
// biome-ignore format: a table in a few lines is easier to hold against the schema than one column a line
const CATALOGUE: { [T in Table]: Listing<T> } = {
  settings: { key: ["key"], columns: { key: "text", value: "json" } },
  spaces: { key: ["id"], columns: { id: "int", name: "text", about: "text" } },
  sessions: { key: ["id"], columns: {
    id: "int", actor: "actor", seat: "text", name: "name", label: "text?", harness: "text?", session: "text?",
    machine: "text?", worktree: "text?", person: "name", space: "text?", seen_at: "time", listening_until: "time",
    unshared: "int", unshared_since: "time?", state: "text?", stance: "text", asked_at: "time", reminded: "text?",
    reminders: "int", level: "int" } },
  memberships: { key: ["session_id", "space"], columns: { session_id: "sessions", space: "text", left_at: "time?" } },
  tasks: { key: ["id"], columns: {
    id: "int", space: "text", audience: "text?", level: "int", title: "text", description: "text", status: "text",
    reason: "text?", priority: "int", waiting: "int", parent_id: "tasks?", creator: "actor", assignee: "name?",
    finished_by: "name?", has_work: "int", checks: "json?", criteria: "json", reviews: "json", pins: "json",
    baseline: "json?", verdict: "text", report: "json?", rechecks: "json?", regression: "int", mutation: "int",
    landings: "json?", landing_refusal: "json?",
    contract_id: "int?", definition: "text?", terms: "json?", admitted: "int", revision: "int", created_at: "time", updated_at: "time",
    accepted_at: "time?", started_at: "time?", finished_at: "time?", archived_at: "time?", issue: "text?" } },
  syncs: { key: ["repository"], columns: {
    repository: "text", address: "text", remote: "text", space: "text", choice: "json", holder: "text?",
    held_until: "time" } },
  issue_links: { key: ["task_id"], columns: {
    task_id: "tasks", repository: "text", number: "int?", key: "text", paused: "text?", state: "json" } },
  origins: { key: ["task_id"], columns: {
    task_id: "tasks", source: "text", key: "text", old_id: "text?", folded_id: "text?", passage: "json?" } },
  former_ids: { key: ["ref"], columns: {
    ref: "text", ledger: "text", old_ref: "text", made_at: "time", revision: "int", bringer: "name", at: "time" } },
  labels: { key: ["task_id", "label"], columns: { task_id: "tasks", label: "text" } },
  dependencies: { key: ["task_id", "after_id"], columns: { task_id: "tasks", after_id: "tasks" } },
  contracts: { key: ["task_id", "side", "name"], columns: {
    task_id: "tasks", side: "text", name: "text", op: "text?", state: "text?" } },
  claims: { key: ["id"], columns: {
    id: "int", task_id: "tasks", name: "name", kind: "text?", harness: "text?", session: "text?",
    session_state: "text?", subagent: "text?", machine: "text?", origin: "text?", worktree: "text?",
    started_at: "time", renewed_at: "time", ended_at: "time?", lost_because: "text?" } },
  session_contracts: { key: ["id"], columns: {
    id: "int", session_id: "sessions", subagent: "text?", task_id: "tasks?", operation: "text", machine: "text",
    worktree: "text", terms: "json", bound_at: "time", ended_at: "time?" } },
  runs: { key: ["id"], columns: {
    id: "int", task_id: "tasks?", contract_id: "int?", tool_call: "text?", check_name: "text", space: "text",
    actor: "actor", command: "text", inputs: "json", result: "json?", started_at: "time", protocol: "int" } },
  run_logs: { key: ["run_id"], columns: { run_id: "runs", log: "text", tests: "json" } },
  watched_paths: { key: ["id"], columns: {
    id: "int", task_id: "tasks?", contract_id: "int?", check_name: "text", machine: "text", path: "text",
    expected: "text" } },
  handoffs: { key: ["id"], columns: {
    id: "int", task_id: "tasks", actor: "actor", body: "json", at: "time", waived: "int", cautions: "int",
    cautioned_at: "time", dismissed: "json", is_contradicted: "int", outlasts_archiving: "int",
    landing_asker: "name?", waits_on: "json?", outdated: "json?" } },
  diffs: { key: ["id"], columns: {
    id: "int", task_id: "tasks", handoff_id: "handoffs?", actor: "actor", content: "text", files: "json" } },
  reviews: { key: ["id"], columns: {
    id: "int", task_id: "tasks", handoff_id: "handoffs?", actor: "actor", decision: "text", own_work: "int",
    note: "text?", inputs: "json", at: "time", remarks: "json?" } },
  witnesses: { key: ["id"], columns: {
    id: "int", tree: "text?", task_id: "tasks?", handoff_id: "handoffs?", actor: "actor", body: "json", at: "time" } },
  alterations: { key: ["id"], columns: {
    id: "int", key: "text", concern: "json", check_name: "text", base: "text?", space: "text", task_id: "tasks?",
    actor: "actor?", at: "time" } },
  approvals: { key: ["id"], columns: {
    id: "int", key: "text", space: "text?", task_id: "tasks?", actor: "actor", own_work: "int", note: "text?",
    at: "time", withdrawn_at: "time?" } },
  reminders: { key: ["task_id", "name"], columns: {
    task_id: "tasks", name: "name", code: "text", since: "time", due_at: "time" } },
  entries: { key: ["id"], columns: {
    id: "int", type: "text", number: "int", kind: "text", space: "text", audience: "text?", level: "int",
    task_id: "tasks?", status: "text", author: "actor", session_id: "int?", thread_id: "entries?",
    parent_id: "entries?", replaces_id: "entries?", path: "text?", detail: "json?", version: "int", at: "time" } },
  versions: { key: ["entry_id", "version"], columns: {
    entry_id: "entries", version: "int", author: "actor", at: "time", size: "int", is_text: "int", body: "text",
    bytes: "text?" } },
  comment_links: { key: ["entry_id"], columns: { entry_id: "entries", comment: "long", here: "text", there: "text" } },
  links: { key: ["entry_id", "role", "target"], columns: {
    entry_id: "entries", role: "text", target: "text", target_id: "entries?" } },
  marks: { key: ["entry_id", "mark", "actor"], columns: {
    entry_id: "entries", mark: "text", actor: "actor", reason: "text?", at: "time" } },
  definitions: { key: ["entry_id", "name"], columns: {
    entry_id: "entries", name: "text", terms: "json?", problem: "text?", verified_by: "name?", verified_at: "time?" } },
  answers: { key: ["entry_id", "person"], columns: {
    entry_id: "entries", person: "name", answer: "text?", proposal: "text?", proposer: "name?" } },
  reports: { key: ["id"], columns: { id: "int", author: "actor", trail: "json", revised_by: "reports?", at: "time" } },
  positions: { key: ["actor", "feed"], columns: { actor: "actor", feed: "text", entry_id: "int" } },
  events: { key: ["id"], columns: {
    id: "int", task_id: "tasks?", entry_id: "entries?", actor: "actor", type: "text", data: "json", at: "time" } },
  inbox: { key: ["id"], columns: {
    id: "int", event_id: "events", recipient: "name", claim_id: "claims?", session_id: "int?", from_session: "int",
    space: "text", entry_id: "entries", task_id: "tasks?", is_mention: "int", told_at: "time?", answered_at: "time?",
    closed_at: "time?", code: "text", closer: "text?", message: "text" } },
  works: { key: ["task_id"], columns: { task_id: "tasks", document: "json" } },
  revisions: { key: ["task_id", "revision"], columns: {
    task_id: "tasks", revision: "int", author: "actor", at: "time", act: "text", sha256: "text?", stamps: "json?",
    reasons: "json?", undo: "json?", journal_number: "int?", journal: "text?" } },
  work_receipts: { key: ["task_id", "reader", "fingerprint"], columns: {
    task_id: "tasks", reader: "actor", fingerprint: "text", inputs: "json", report: "json", at: "time" } },
  work_files: { key: ["task_id", "file"], columns: { task_id: "tasks", file: "text", revision: "int", path: "text?" } },
  opinions: { key: ["id"], columns: {
    id: "int", task_id: "tasks", review: "text", model: "text", outcome: "text", after_review: "int",
    handoff_id: "handoffs?", request: "text?", report: "json?", at: "time" } },
  model_calls: { key: ["id"], columns: {
    id: "int", space: "text", actor: "actor", purpose: "text", profile: "text", model: "text?", outcome: "text",
    input_tokens: "int?", output_tokens: "int?", cost_usd: "real?", at: "time", held: "real?", held_until: "time?" } },
  model_turns: { key: ["request"], columns: {
    request: "text", round: "int", actor: "actor", at: "time", renewed_at: "time?", failure: "text?" } },
  recaps: { key: ["space"], columns: {
    space: "text", request: "text", event_id: "int", made_from: "json", model: "text", actor: "actor", at: "time",
    text: "text", cards: "json" } },
  budget_notices: { key: ["actor", "seat", "space"], columns: {
    actor: "actor", seat: "text", space: "text", told: "text" } },
};

export const TABLES = Object.keys(CATALOGUE) as Table[];

export const isTable = (name: string): name is Table => Object.hasOwn(CATALOGUE, name);

export interface Column {
  name: string;
  kind: Kind;
  isNullable: boolean;
  isText: boolean;
}

export function columnsOf(table: Table): Column[] {
  return Object.entries<string>(CATALOGUE[table].columns).map(([name, declared]) => {
    const kind = declared.replace("?", "") as Kind;
    return { name, kind, isNullable: kind !== declared, isText: ["text", "json", "actor", "name"].includes(kind) };
  });
}

export function keyOf(table: Table): Column[] {
  const columns = columnsOf(table);
  return CATALOGUE[table].key.flatMap((part) => columns.filter(({ name }) => name === part));
}
