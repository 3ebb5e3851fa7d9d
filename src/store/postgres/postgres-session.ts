import { type CompiledQuery, PostgresAdapter, PostgresQueryCompiler } from "kysely";
import type { Client, PoolClient, QueryConfig, QueryResult } from "pg";
import { type Db, type Lend, type Precondition, queriesOn, type TransactionMode } from "../engine.ts";
import { attempt } from "./postgres-errors.ts";
import { CHANNEL } from "./postgres-watch.ts";

/** "vouch" in ASCII: the advisory lock that orders writes. */
const WRITE_LOCK = 0x766f756368;

// Settings are local to the transaction, so they hold behind a connection pooler too.
// To fill a page of a few hits, a merge join would walk the whole of the other table's index.
const SETTINGS = "set local search_path = vouch; set local jit = off; set local enable_mergejoin = off";

// A write looks rows up by their indexes, so its plans must not follow from how small the tables once were. The timeouts
// keep a client that was suspended while it held the lock from stopping everyone else.
const BEGIN_WRITE = `begin isolation level read committed; ${SETTINGS}; set local enable_seqscan = off;
  set local plan_cache_mode = force_generic_plan; set local lock_timeout = '60s';
  set local idle_in_transaction_session_timeout = '30s'; notify ${CHANNEL}; select pg_advisory_xact_lock(${WRITE_LOCK})`;

const BEGIN: Record<TransactionMode, string> = {
  read: `begin isolation level repeatable read, read only; ${SETTINGS}`,
  write: BEGIN_WRITE,
  rehearse: BEGIN_WRITE,
  // `create schema if not exists` needs the right to create one even where it exists.
  migrate: `${BEGIN_WRITE}; do $$ begin if to_regnamespace('vouch') is null then create schema vouch; end if; end $$`,
};

/** A connection that has prepared more than this is replaced, since lists of each length make statements of their own. */
const PREPARED_STATEMENTS = 500;

/** The statements that each connection has prepared, and how many transactions it has served. */
const prepared = new WeakMap<PoolClient, { names: Map<string, string>; uses: number }>();

const returnsNothing = ({ query }: CompiledQuery) =>
  (query.kind === "InsertQueryNode" || query.kind === "UpdateQueryNode" || query.kind === "DeleteQueryNode") &&
  query.returning === undefined;

/**
 * One transaction's use of a connection. Waiting for the server costs more than most statements do, so a statement
 * without a result is sent without waiting. Statements still run in order, and once one fails, all that follow fail.
 */
export class PostgresSession {
  readonly lend: Lend;
  readonly #client: PoolClient;
  readonly #precondition: Precondition;
  readonly #names: Map<string, string> | undefined;
  #unanswered: Promise<unknown> = Promise.resolve();
  #failure: { error: unknown } | undefined;

  constructor(client: PoolClient, precondition: Precondition, prepares: boolean) {
    this.#client = client;
    this.#precondition = precondition;
    if (prepares && !prepared.has(client)) prepared.set(client, { names: new Map(), uses: 0 });
    const kept = prepared.get(client);
    this.#names = kept?.names;
    // Plans are discarded now and then, since one made for an empty table scans it, and a new ledger grows faster than
    // PostgreSQL analyses it.
    if (kept && Number.isInteger(Math.log2(++kept.uses))) void this.#send({ text: "discard plans" });
    this.lend = queriesOn("postgres", new PostgresAdapter(), new PostgresQueryCompiler(), async (query) => {
      const answer = this.#send({ text: query.sql, values: [...query.parameters], name: this.#nameOf(query.sql) });
      return returnsNothing(query) ? { rows: [] } : answer;
    });
  }

  #nameOf(sql: string): string | undefined {
    const known = this.#names?.get(sql);
    return known ?? this.#names?.set(sql, `vouch_${this.#names.size}`).get(sql);
  }

  #send(statement: QueryConfig): Promise<QueryResult> {
    const { stream } = (this.#client as unknown as Client).connection;
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    const answer = attempt(() => this.#client.query(statement)).catch((error: unknown) => {
      this.#failure ??= { error };
      throw this.#failure.error;
    });
    // Answers come in order, so waiting for the last one waits for all.
    this.#unanswered = answer.catch(() => {});
    return answer;
  }

  /** Runs `work` under a savepoint, which is rolled back if it throws or is not to be kept. */
  async alone<T>(work: (db: Db) => Promise<T>, isKept: boolean): Promise<PromiseSettledResult<T>> {
    void this.#send({ text: "savepoint alone" });
    let [outcome] = await Promise.allSettled([this.lend(work)]);
    const keeps = outcome.status === "fulfilled" && isKept;
    if (keeps) void this.#send({ text: "release alone" });
    await this.#unanswered;
    if (keeps && !this.#failure) return outcome;
    if (outcome.status === "fulfilled" && this.#failure) outcome = { status: "rejected", reason: this.#failure.error };
    await this.#send({ text: "rollback to alone; release alone" });
    this.#failure = undefined;
    return outcome;
  }

  /** Runs the transaction, and then returns the connection to the pool. */
  async transact<T>(mode: TransactionMode, work: () => Promise<T>): Promise<T> {
    let isSpent = false;
    try {
      await Promise.all([this.#send({ text: BEGIN[mode] }), mode !== "migrate" && this.lend(this.#precondition)]);
      const result = await work();
      await this.#send({ text: mode === "rehearse" ? "rollback" : "commit" });
      // After a failed statement PostgreSQL takes `commit` for `rollback`, without an error.
      if (this.#failure) throw this.#failure.error;
      return result;
    } catch (error) {
      await this.#send({ text: "rollback" }).catch(() => (isSpent = true));
      throw error;
    } finally {
      this.#client.release(isSpent || (this.#names?.size ?? 0) > PREPARED_STATEMENTS);
    }
  }
}
