import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, inject, onTestFinished } from "vitest";
import { openLedger } from "../../src/ledger/ledger.ts";
import { writeEmptyLedger } from "./empty-ledger.ts";
import { DECLARED, looking, PLACE, resultOf } from "./evidence.ts";
import { memberOn, newDatabase, ON_POSTGRES } from "./team.ts";

/** Like `onBothDatabases`, but with no checkout and no process: the test says what was measured. */
export function onBareLedgers(title, body) {
  describe(`${title}, on SQLite`, () => body(() => bareTeam()));
  describe(`${title}, on PostgreSQL`, ON_POSTGRES, () => body(async () => bareTeam({ postgres: await newDatabase() })));
}

export async function bareTeam(location = { file: writeEmptyLedger(join(inject("scratch"), `${randomUUID()}.db`)) }) {
  let now = Date.UTC(2026, 0, 1);
  const person = async () => "dev";
  const ledger = await openLedger({ location, clock: () => now, person });
  onTestFinished(ledger.close);

  /** With `roles`, it calls as the holder of a token does. */
  function member(kind, name, { roles, ...seat } = {}) {
    const caller = { kind, name, harness: null, session: null, subagent: null, space: null, ...PLACE, ...seat };
    const token = roles ? { id: 1, roles, expires_at: Number.MAX_SAFE_INTEGER } : null;
    const client = ledger.through((_, proceed) => proceed({ caller, token, person }));
    const call = (operation, input, measured) => client.call(operation, input, { measured });
    return {
      ...memberOn({ call }),
      start: (task, declared = [{ name: "build", declaration: DECLARED }]) =>
        call("set_status", { task, status: "doing" }, { start: { declared } }),
      async run(task, result, check = "build") {
        const { id } = await call(
          "begin_run",
          { task, check },
          { command: "make", inputs: looking().checks[0].inputs },
        );
        await call("finish_run", { run: id }, { result: resultOf(result), log: "", tests: [] });
      },
      status: (task, measurement) => call("task_status", { task }, measurement),
      done: (task, more, measurement = looking()) =>
        call("set_status", { task, status: "done", handoff_notes: "Did it.", ...more }, { handoff: { measurement } }),
      approve: (task, more, measurement) => call("approve_work", { task, ...more }, measurement),
      reject: (task) => call("reject_handoff", { task, reason: "Not yet" }),
    };
  }

  return {
    person: (name, more) => member("person", name, more),
    agent: (name, more) => member("agent", name, more),
    dev: member("person", "dev"),
    one: member("agent", "agent-1"),
    two: member("agent", "agent-2"),
    pass: (minutes) => {
      now += minutes * 60_000;
    },
  };
}
