import type { Generated, Selectable } from "kysely";
import type { NoticeCode, ReminderCode } from "../core/errors/notices.ts";
import type { EntryType } from "../core/input/refs.ts";
import type { Usage } from "../core/model-call/spend.ts";
import type { ActorKey, Caller, SessionState } from "../core/operation/caller.ts";
import type { ContractOperation, SessionMode } from "../core/task/contract.ts";
import type { EntryKind, SourceStatus } from "../core/task/entry-kinds.ts";
import type { TaskStatus } from "../core/task/task.ts";
import type { Verdict } from "../core/verdict/verdict.ts";

// Times are Unix milliseconds. Columns marked JSON hold text, which both databases keep byte for byte.

/** Who may read a row. */
export interface Restriction {
  /** Null for everyone; else `group:NAME`, or the key of the one actor. */
  audience: string | null;
  /** The clearance that a reader needs. */
  level: number;
}

export interface Tables {
  ledger_format: { version: number };
  settings: { key: string; value: string };
  /** One row, with the random id that tells this ledger from every other, and the hash of the export that filled it. */
  identity: { ledger: string; restored_from: string | null };
  tokens: {
    id: number;
    /** The hash of the secret, which itself is stored nowhere. */
    hash: string;
    /** For a person's token, the hash of the one that it lends to agents. */
    lent_hash: string | null;
    /** A `link` is good for one sign-in, which issues a `browser` token. */
    purpose: "api" | "link" | "browser";
    name: string;
    kind: Caller["kind"];
    /** The token's holder, or the person whom that agent works for. */
    person: string;
    /** JSON. */
    roles: string;
    creator: ActorKey;
    /** The token that a browser signed in with. */
    parent_id: number | null;
    created_at: number;
    expires_at: number;
    revoked_at: number | null;
  };
  /** The replies to recent writes over HTTP, each sealed with its token and idempotency key. */
  replays: { key: string; request: string; reply: string; at: number };
  /** The parts of a ledger that is being brought here, until all have arrived. */
  parts: { sender: string; attempt: string; number: number; text: string; at: number };
  spaces: { id: number; name: string; about: string };
  sessions: {
    id: number;
    actor: ActorKey;
    /** The session's key, which tells the sessions of one actor apart. */
    seat: string;
    /** The actor's name. */
    name: string;
    /** The name that the session gave itself. */
    label: string | null;
    harness: string | null;
    session: string | null;
    machine: string | null;
    worktree: string | null;
    /** The person whom the session works for. */
    person: string;
    /** The space that it last joined. */
    space: string | null;
    seen_at: number;
    listening_until: number;
    /**
     * How many writes it has made since it last shared, and when the first was. Counted only under
     * `policy.share_owed_after`.
     */
    unshared: number;
    unshared_since: number | null;
    state: SessionState;
    /** The session's mode. */
    stance: Generated<SessionMode>;
    /** When its person last asked for something new. */
    asked_at: Generated<number>;
    /** JSON: the evidence that it was last reminded of. */
    reminded: string | null;
    /** How often it has been reminded since its person spoke. */
    reminders: Generated<number>;
    /** The highest classification that an agent's session has read. */
    level: Generated<number>;
  };
  /** What a session has promised to show, for the task that it holds or for none. */
  session_contracts: {
    id: number;
    session_id: number;
    subagent: string | null;
    task_id: number | null;
    operation: ContractOperation;
    machine: string;
    worktree: string;
    /** JSON. */
    terms: string;
    bound_at: number;
    ended_at: number | null;
  };
  /** The `platform task` blocks in the present text of notes. Each has either terms, as JSON, or a problem. */
  definitions: {
    entry_id: number;
    name: string;
    terms: string | null;
    problem: string | null;
    verified_by: string | null;
    verified_at: number | null;
  };
  memberships: { session_id: number; space: string; left_at: number | null };
  tasks: Restriction & {
    id: number;
    space: string;
    /** Who last handed it off. */
    finished_by: string | null;
    /** Whether it has a row in `works`, which spares most reads a lookup. */
    has_work: Generated<0 | 1>;
    title: string;
    description: string;
    status: TaskStatus;
    /** Why it is blocked, failed or cancelled. */
    reason: string | null;
    priority: number;
    /** How many of its dependencies are not done. It is stored so that finding ready tasks is one index scan. */
    waiting: number;
    parent_id: number | null;
    creator: ActorKey;
    assignee: string | null;
    accepted_at: number | null;
    /** JSON. Null until the project's checks are known. */
    checks: string | null;
    /** JSON. */
    criteria: string;
    /** JSON: each as GATE:PATH. */
    reviews: string;
    /** JSON: the checks' declarations at the first start. */
    pins: string;
    /** JSON: the checkout's content at the first start. */
    baseline: string | null;
    verdict: Verdict;
    /** JSON: the holder's last judgement, for those who cannot see that checkout. */
    report: string | null;
    /** JSON: the requirements that rechecks have changed since the handoff. */
    rechecks: string | null;
    /** JSON: the branches that its latest handoff has reached. */
    landings: string | null;
    /** JSON: why a landing sent that handoff back. */
    landing_refusal: string | null;
    /** Whether it must show that its tests fail without its change. */
    regression: 0 | 1;
    /** Whether it must show that its tests notice each mutant of its change. */
    mutation: 0 | 1;
    /** The latest contract on it. Only the evidence since then counts. */
    contract_id: number | null;
    /** As `name@note:42`. */
    definition: string | null;
    /** JSON: what it took from that definition. */
    terms: string | null;
    /** 0 until it has left triage by admission. */
    admitted: 0 | 1;
    /** Counts the writes to this row. */
    revision: number;
    created_at: number;
    updated_at: number;
    started_at: number | null;
    finished_at: number | null;
    archived_at: number | null;
    /** The GitHub issue that it is linked to, as OWNER/NAME#12. Its text may then be anybody's. */
    issue: string | null;
  };
  /** A GitHub repository that tasks are synced with. */
  syncs: {
    /** The host and the repository's id. */
    repository: string;
    address: string;
    /** The git remote of the clone that first synced it. */
    remote: string;
    space: string;
    /** JSON. */
    choice: string;
    /** The sync that is running. */
    holder: string | null;
    held_until: number;
  };
  issue_links: {
    task_id: number;
    repository: string;
    /** Null until the issue is made. */
    number: number | null;
    /** What marks the issue that is made for it, and its part of the status comment. */
    key: string;
    paused: "dropped" | "missing" | "erased" | null;
    /** JSON: what the two last agreed on, and what is on its way. */
    state: string;
  };
  /** A note's comment on GitHub, with a digest of each text as it was when they last agreed. */
  comment_links: { entry_id: number; comment: number; here: string; there: string };
  /** Where an imported task came from. */
  origins: {
    task_id: number;
    /** The tracker or format. */
    source: string;
    /** Tells this record from every other of that source, so that a second import finds it. */
    key: string;
    old_id: string | null;
    /** `old_id` as it is looked up. */
    folded_id: string | null;
    /** For a task from a plan, the JSON of its `Passage`. */
    passage: string | null;
  };
  /** The id that something had in the clone's own ledger that it was brought from. */
  former_ids: {
    ref: string;
    ledger: string;
    old_ref: string;
    made_at: number;
    /** Its revision or version there, by which a later change is noticed. */
    revision: number;
    bringer: string;
    at: number;
  };
  labels: { task_id: number; label: string };
  dependencies: { task_id: number; after_id: number };
  claims: {
    id: number;
    task_id: number;
    name: string;
    /** Null for a co-claimant who has been added but has not acted yet. */
    kind: Caller["kind"] | null;
    harness: string | null;
    session: string | null;
    session_state: SessionState;
    /** The subagent that made it. */
    subagent: string | null;
    machine: string | null;
    /** The worktree that the claim was made from. */
    origin: string | null;
    /** The worktree that its holder last worked in. */
    worktree: string | null;
    started_at: number;
    renewed_at: number;
    ended_at: number | null;
    /** Where another actor ended the claim, this is what its old holder is told. */
    lost_because: string | null;
  };
  runs: {
    id: number;
    /** Null for a recheck's run, which serves many tasks, and under a contract without a task. */
    task_id: number | null;
    contract_id: number | null;
    /** The harness's tool call that ran it. Null where Vouch did. */
    tool_call: string | null;
    check_name: string;
    /** The task's space, or else the one that the caller worked in. */
    space: string;
    actor: ActorKey;
    command: string;
    /** JSON. */
    inputs: string;
    /** JSON. Null until the run ends, and for ever if its runner died. */
    result: string | null;
    started_at: number;
    /** That of the Vouch which ran it. */
    protocol: number;
  };
  /** A path whose state is a check's evidence. */
  watched_paths: {
    id: number;
    task_id: number | null;
    contract_id: number | null;
    check_name: string;
    machine: string;
    path: string;
    expected: "present" | "absent";
  };
  run_logs: { run_id: number; log: string /** JSON. */; tests: string };
  handoffs: {
    id: number;
    task_id: number;
    actor: ActorKey;
    /** JSON. */
    body: string;
    at: number;
    /** These two repeat what the body and later findings say, so that the queue is ranked without reading those. */
    waived: Generated<0 | 1>;
    cautions: Generated<number>;
    /** When it last gained a caution after it was made. An approval from before then does not cover that one. */
    cautioned_at: Generated<number>;
    /** JSON: the reasons for review that somebody has dismissed. */
    dismissed: Generated<string>;
    /** Set where its task was archived by someone who may not dismiss it. */
    outlasts_archiving: Generated<0 | 1>;
    /** Whether its latest witness contradicts its holder's runs. */
    is_contradicted: Generated<0 | 1>;
    /** Who has asked for it to be landed, until that has been tried. */
    landing_asker: string | null;
    /** JSON: the failures of others that its last recheck met. */
    waits_on: string | null;
    /** JSON: how its work or sources had changed when that was last looked at. Null if they had not. */
    outdated: string | null;
  };
  /** The lines that a handoff changed. They are apart from its body, which many reads load. */
  diffs: {
    id: number;
    task_id: number;
    /** Null until the handoff that follows it is made. */
    handoff_id: number | null;
    actor: ActorKey;
    /** The kept commit that it leads to. */
    content: string;
    /** JSON. */
    files: string;
  };
  /** What a runner found. A row without a handoff waits for one that has its tree. */
  witnesses: {
    id: number;
    tree: string | null;
    task_id: number | null;
    handoff_id: number | null;
    actor: ActorKey;
    /** JSON. */
    body: string;
    at: number;
  };
  /** The `review_key` with which a task was last shown to a reviewer. */
  shown_keys: { actor: ActorKey; task_id: number; key: string };
  reviews: {
    id: number;
    task_id: number;
    handoff_id: number | null;
    actor: ActorKey;
    decision: "approved" | "rejected";
    own_work: 0 | 1;
    note: string | null;
    /** JSON: the concerns that were approved. */
    inputs: string;
    /** JSON: what a rejection says about single lines. */
    remarks: string | null;
    at: number;
  };
  /** The concerns about certain lines that any change has carried. */
  alterations: {
    id: number;
    key: string;
    /** JSON: the concern without its lines. */
    concern: string;
    check_name: string;
    /** A commit that does not have it. */
    base: string | null;
    space: string;
    /** The task that made it, if that is known. */
    task_id: number | null;
    /** Who made it, if that was under a contract without a task. */
    actor: ActorKey | null;
    at: number;
  };
  /** The approvals that hold beyond one task. */
  approvals: {
    id: number;
    key: string;
    /** The one space that it holds in, where its giver could not write to all. */
    space: string | null;
    /** The task that it was given on. A rejection of that task withdraws it. */
    task_id: number | null;
    actor: ActorKey;
    own_work: 0 | 1;
    note: string | null;
    at: number;
    withdrawn_at: number | null;
  };
  contracts: { task_id: number; side: "provides" | "consumes"; name: string; op: string | null; state: string | null };
  /** What an actor is to be reminded of about a task, and from when. */
  reminders: { task_id: number; name: string; code: ReminderCode; since: number; due_at: number };
  /** Whatever can be found, linked to and restricted. Tasks and sessions have one beside their own row. */
  entries: Restriction & {
    /** Ids are in the order of writing. */
    id: number;
    space: string;
    /** The task that the entry stands for or is on. That task's restriction applies to it too. */
    task_id: number | null;
    status: SourceStatus;
    type: EntryType;
    /** With `type`, its public id. */
    number: number;
    kind: EntryKind;
    author: ActorKey;
    session_id: number | null;
    /** The entry that heads its thread: a task, a first message, or a note that is on no task. */
    thread_id: number | null;
    /** The message or note that it answers. */
    parent_id: number | null;
    replaces_id: number | null;
    path: string | null;
    /** JSON: a poll's options, an event's time, a chronicle entry's date. */
    detail: string | null;
    version: number;
    at: number;
  };
  versions: {
    entry_id: number;
    version: number;
    author: ActorKey;
    at: number;
    /** In bytes. */
    size: number;
    is_text: 0 | 1;
    /** The text of the newest version. For an older one, this is JSON: the delta from the version after it. */
    body: string;
    /** The exact bytes in base64, where they are not just the text in UTF-8. */
    bytes: string | null;
  };
  links: {
    entry_id: number;
    /** `ref` is given in a trail; `names` is found in the text; `work` is cited by a task's work. */
    role: "mention" | "attachment" | "report" | "ref" | "names" | "work";
    target: string;
    /** The entry that is attached. */
    target_id: number | null;
  };
  marks: {
    entry_id: number;
    mark: "disputed" | "retired" | "pinned" | "handled" | "closed";
    actor: ActorKey;
    reason: string | null;
    at: number;
  };
  /** A person's vote or reply, and what their agent proposes it should be. */
  answers: {
    entry_id: number;
    person: string;
    answer: string | null;
    proposal: string | null;
    proposer: string | null;
  };
  reports: { id: number; author: ActorKey /** JSON. */; trail: string; revised_by: number | null; at: number };
  /** The last entry that an actor has read in a feed: a space by its name, or a thread by its head's entry id. */
  positions: { actor: ActorKey; feed: string; entry_id: number };
  events: {
    id: number;
    task_id: number | null;
    entry_id: number | null;
    actor: ActorKey;
    type: string;
    /** JSON. */
    data: string;
    at: number;
  };
  /** A task's work as it now is, in JSON. */
  works: { task_id: number; document: string };
  revisions: {
    task_id: number;
    revision: number;
    author: ActorKey;
    at: number;
    /** The subcommand that made it. */
    act: string;
    /** The hash of the deliverable after this revision. */
    sha256: string | null;
    /** JSON: where it changed the deliverable. */
    stamps: string | null;
    /** JSON. */
    reasons: string | null;
    /** JSON: the patch from this revision's document to the one before. */
    undo: string | null;
    journal_number: number | null;
    journal: string | null;
  };
  work_receipts: {
    task_id: number;
    reader: ActorKey;
    fingerprint: string /** JSON. */;
    inputs: string /** JSON. */;
    report: string;
    at: number;
  };
  /** The revision that a file was last written from. Ordinary edits to the file are found by comparing with it. */
  work_files: {
    task_id: number;
    file: string;
    revision: number;
    /** From the top of the checkout. Null for a file outside one. */
    path: string | null;
  };
  /** Every attempt to ask a model. What its provider did not report is null. */
  model_calls: Usage & {
    id: number;
    space: string;
    actor: ActorKey;
    purpose: string;
    profile: string;
    /** It is `unfinished`, with an estimate for its usage, from its admission until its end is recorded. */
    outcome: string;
    at: number;
    /** How much of the budget, in its unit, is set aside while the call runs. Its caller keeps extending the time. */
    held: number | null;
    held_until: number | null;
  };
  /** The latest call for a request, which identical requests wait for. */
  model_turns: {
    request: string;
    round: number;
    actor: ActorKey;
    at: number;
    /** Null once the call has ended. */
    renewed_at: number | null;
    failure: string | null;
  };
  /** The outcome of each fresh review. */
  opinions: {
    id: number;
    task_id: number;
    review: "artifact" | "prose" | "change";
    model: string;
    outcome: string;
    /** The task's last approval or rejection before it, or 0. */
    after_review: number;
    /** These three are set for a review of a change: its handoff, a hash of the prompt and the model, and JSON of what it found. */
    handoff_id: number | null;
    request: string | null;
    report: string | null;
    at: number;
  };
  /** The latest recap that a model wrote of each space. */
  recaps: {
    space: string;
    /** A hash of the facts and of the model that was asked. */
    request: string;
    /** The last event that the recap covers. */
    event_id: number;
    /** JSON: the ids of the entries whose words the model was shown. */
    made_from: string;
    model: string;
    actor: ActorKey;
    at: number;
    text: string;
    /** JSON. */
    cards: string;
  };
  /** What a session was last told of a space's budget. */
  budget_notices: { actor: ActorKey; seat: string; space: string; told: string };
  inbox: {
    id: number;
    event_id: number;
    recipient: string;
    /** These narrow the recipient to one holder or session, where several share a name. */
    claim_id: number | null;
    session_id: number | null;
    from_session: number;
    space: string;
    /** What it is about. */
    entry_id: number;
    task_id: number | null;
    is_mention: 0 | 1;
    told_at: number | null;
    /** A note can be answered and still wait to be handled. */
    answered_at: number | null;
    closed_at: number | null;
    code: NoticeCode;
    /** The command that answers it. Null for news, which needs no answer. */
    closer: string | null;
    message: string;
  };
}

export type Row<Table extends keyof Tables> = Selectable<Tables[Table]>;
