import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { openWorkspaces } from "../../../src/app/workspaces.ts";
import { NO_USAGE } from "../../../src/core/model-call/spend.ts";
import { plainConcern } from "../../../src/core/verdict/concern.ts";
import { newLink } from "../../../src/ledger/sync/links.ts";
import { TABLES } from "../../../src/store/catalogue.ts";
import { define } from "../../support/definitions.ts";
import { set, workOf } from "../../support/work.ts";

/** What checkout code is given, with the ledger's internal operations. */
export function workspaceOf({ box, clock }, options = {}) {
  const workspaces = openWorkspaces({ cwd: box.cwd, env: box.env, clock, ...options });
  onTestFinished(workspaces.close);
  return workspaces.enter({ creates: "anywhere" });
}

/** Writes the export beside the team's checkout, and returns its text. */
export async function exportOf({ box, dev }, member = dev, format = "jsonl") {
  const output = box.path("../export");
  await member.call("export_ledger", { output, format });
  return readFileSync(output, "utf8");
}

export async function restore(target, content, options = {}, caller = {}) {
  target.box.write("../given.jsonl", content);
  return target.member(caller).call("import_tasks", { path: "../given.jsonl", ...options });
}

export const recordsIn = (text) =>
  text
    .trim()
    .split("\n")
    .slice(1, -1)
    .map((line) => JSON.parse(line));

/** The tables in which the pattern is found, also by the search index's own storage where that is text. */
export async function tablesHolding({ sql }, pattern) {
  const found = [];
  for (const table of [...TABLES, "tokens", "words"])
    for (const row of await sql(`select * from ${table}`))
      if (pattern.test(JSON.stringify(row))) found.push(`${table}: ${JSON.stringify(row)}`);
  return found;
}

/** Leaves rows in every table. `worker` is the agent who does most of it, and `text` gives the words. */
export async function fillEveryTable(ledger, { worker = "agent-1", text = () => "Some words" } = {}) {
  const { dev, member, sql } = ledger;
  const agent = member({ as: worker });
  const { ledger: inner } = await workspaceOf(ledger, { as: worker });
  await dev.add(text(), { labels: ["Zeta", "alpha", "_x"], contracts: [{ name: "api:price", side: "provides" }] });
  await dev.add(text(), { criteria: [text()], assignee: worker });
  await dev.add(text(), { after: ["T-1", "T-2"], description: text(), checks: [] });
  await dev.edit("T-1", { parent: (await dev.add(text(), { checks: [] })).id });
  await dev.edit("T-3", { assignee: worker });
  await dev.set("groups.security", `dev,${worker}`);
  await dev.set(`clearance.${worker}`, "internal");
  await dev.set("budget.monthly", "1");
  await agent.start("T-2");
  ledger.box.write("src/price.js", "export const price = 2;\n");
  await agent.run();
  await agent.done("T-2", { handoff_notes: text(), trail: { what: text() } });
  await dev.call("approve_work", { task: "T-2" });
  await agent.start("T-1");
  await agent.call("set_contract", { task: "T-1", checks: ["build", "gone"] });
  const watch = { machine: "m", paths: ["x"], expected: "absent", has_command: false, targets: [] };
  await inner.call("watch_paths", { task: "T-1", check: "gone" }, { measured: watch });
  const concerns = [{ ...plainConcern("tests", "skipped", "It is skipped"), path: "a.test.js" }];
  const found = { base: null, checks: [{ check: "build", concerns }] };
  await inner.call("record_alterations", { task: "T-1" }, { measured: found });
  const { ledger: persons } = await workspaceOf(ledger);
  await persons.call("approve_concerns", { subject: "topic", message: text() }, { measured: { concerns } });

  await agent.note("The size is at most 37.", { kind: "fact", mentions: ["dev"] });
  await agent.call("revise_note", { id: "note:1", body: `${text()}\nThe size is at most 37.` });
  await agent.note(text(), { kind: "fact", private: true });
  await dev.note(text(), { task: "T-1", mentions: [worker] });
  await agent.call("dispute_source", { id: "note:3", reason: text() });
  await define(dev, {});
  await dev.call("poll", { action: "create", question: text(), options: ["a", "b"] });
  await dev.call("poll", { action: "vote", id: "msg:1", option: "a" });
  await agent.call("poll", { action: "vote", id: "msg:1", option: "b" });
  await agent.call("write_file", { path: "logo.bin", content_base64: "AP8AgA==" });
  await agent.call("add_chronicle_entry", { body: text() });
  await agent.call("read", { view: "feed" });

  const work = workOf(agent);
  await work.patch({ size: 37 });
  await work.cite("size", "note:1", "at most 37");
  await work.edit(set("", { size: 37, about: text() }));
  await work.rules({ id: "sized", path: "/size", op: "required" });
  await work.write("work_journal", { entry: { text: text() } });
  await work.write("artifact_unrule", { id: "sized", reason: text() });
  await work.check();
  await inner.call("record_publication", { task: "T-1", revision: 3, file: "out.json" });

  const judge = { judge: "j" };
  const review = { task: "T-1", review: { journal: true } };
  const begun = await inner.call("begin_prose_review", review, { measured: judge });
  const answer = { ...judge, model: "m", text: '{"findings":[],"limitations":[]}' };
  await inner.call("finish_prose_review", review, { measured: { ...answer, basis: begun.basis } });
  const { basis } = await inner.call("begin_recap", {}, { measured: judge });
  const recap = { recap: text(), cards: basis.subjects.map(({ id }) => ({ id, text: text() })) };
  await inner.call("finish_recap", {}, { measured: { ...answer, text: JSON.stringify(recap), basis } });
  const usage = { ...NO_USAGE, cost_usd: 0.7 + 0.28, input_tokens: 5, outcome: "answered" };
  await inner.call("record_model_call", { profile: "p", purpose: "gates" }, { measured: usage });
  await agent.call("get_space_context", {});
  await sql(
    "insert into origins (task_id, source, key, old_id, folded_id) values (3, 'beads', 'bd-1', 'BD-1', 'bd-1')",
  );
  await sql(`insert into syncs values ('github.com/1', 'github.com/a/b', '', 'main', '{"users":[]}', null, 0)`);
  const link = newLink({ repository: "github.com/1" }, 3);
  const { task_id: _, repository, number: __, key, paused: ___, ...state } = link;
  await sql(`insert into issue_links values (3, '${repository}', 7, '${key}', null, '${JSON.stringify(state)}')`);
  await sql(
    "insert into comment_links select id, 5000000000, 'a', 'b' from entries where type = 'note' and number = 3",
  );
  await sql("insert into former_ids values ('T-3', 'other', 'T-9', 1, 1, 'dev', 1)");
  await sql(`insert into witnesses (id, tree, actor, body, at) values (1, 'abc', 'agent:ci', '{"checks":[]}', 1)`);
  return agent;
}
