// The plans of the queries that a command makes, from the database that it ran on.
import Database from "better-sqlite3";
import pg from "pg";

/** Tables that grow with the backlog. */
const LARGE = "tasks|entries|events|versions|labels|dependencies|origins|links|words";

const isQuery = (sql) => /^\s*(select|update|delete|with|insert)\b/i.test(sql);

/** Runs `work` while `wrap` stands around a method of a driver. */
async function whileWrapped(owner, method, wrap, work) {
  const original = owner[method];
  owner[method] = function (...args) {
    return wrap(original.apply(this, args), args);
  };
  await work().finally(() => (owner[method] = original));
}

async function sqlitePlans(file, work) {
  const queries = [];
  const note = (statement) => {
    for (const method of ["all", "run"]) {
      const original = statement[method].bind(statement);
      statement[method] = (values) => queries.push({ sql: statement.source, values }) && original(values);
    }
    return statement;
  };
  await whileWrapped(Database.prototype, "prepare", note, work);
  const db = new Database(file);
  // Or an insert's plan lists a search for rows that refer to the new one, which runs only while a constraint is broken.
  db.pragma("foreign_keys = off");
  const planOf = ({ sql, values }) => db.prepare(`explain query plan ${sql}`).all(values);
  const plans = queries.filter(({ sql }) => isQuery(sql)).map((query) => ({ ...query, steps: planOf(query) }));
  const partial = db
    .prepare("select name from sqlite_schema where type = 'index' and sql like '%where%'")
    .pluck()
    .all();
  db.close();
  // To scan a partial index is to read only the few rows that it was made for.
  const isScan = (step) =>
    new RegExp(`^SCAN (${LARGE})\\b(?! VIRTUAL)`).test(step) && !partial.some((index) => step.endsWith(` ${index}`));
  return plans.map(({ sql, steps }) => ({ sql, scans: steps.map(({ detail }) => detail).filter(isScan) }));
}

const MAX_ROWS = 1000;

const stepsOf = (step) => [step, ...(step.Plans ?? []).flatMap(stepsOf)];

/** Of a write, which is not run again, only the planner's guess is known, and only for a whole table is that sure. */
function rowsReadBy(step) {
  if (step["Actual Loops"] === undefined) return step["Node Type"] === "Seq Scan" ? Number.POSITIVE_INFINITY : 0;
  return (step["Actual Rows"] + (step["Rows Removed by Filter"] ?? 0)) * step["Actual Loops"];
}

async function postgresPlans(url, work) {
  const queries = [];
  const note = (result, [query, values]) =>
    queries.push({ sql: query.text ?? query, values: query.values ?? values }) && result;
  await whileWrapped(pg.Client.prototype, "query", note, work);
  const client = new pg.Client(url);
  await client.connect();
  // With the planner's settings that the ledger's reads have.
  const [settings] = /set local search_path.*?mergejoin = off/.exec(queries.map(({ sql }) => sql).join("\n"));
  await client.query(`begin; ${settings}`);
  const plans = [];
  for (const { sql, values } of queries.filter(({ sql }) => isQuery(sql))) {
    const isRun = /^\s*select/i.test(sql);
    const { rows } = await client.query(`explain (analyze ${isRun}, format json) ${sql}`, values);
    // A total has to count its rows, and may do so in an index.
    const isWide = (step) =>
      rowsReadBy(step) > MAX_ROWS && !(/^select count/.test(sql) && step["Node Type"] === "Index Only Scan");
    const steps = stepsOf(rows[0]["QUERY PLAN"][0].Plan).filter(
      (step) => new RegExp(`^(${LARGE})$`).test(step["Relation Name"]) && isWide(step),
    );
    plans.push({ sql, scans: steps.map((step) => `${step["Node Type"]} on ${step["Relation Name"]}`) });
  }
  await client.end();
  return plans;
}

/** Each query that `work` makes in this process, with the steps of its plan that read much of a large table. */
export const plansOf = ({ file, url }, work) => (url ? postgresPlans(url, work) : sqlitePlans(file, work));
