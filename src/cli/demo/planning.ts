import type { Features } from "./coding.ts";
import type { DemoActor, DemoTeam } from "./team.ts";

const DEFINITION = `Upgrades come up every week, and always go the same way.

\`\`\`platform task upgrade
purpose = "Upgrade one dependency"
tools = ["tool:Read", "tool:Edit", "tool:Bash"]
acceptance = ["tests", "The changelog names the new version"]
scope = ["package.json", "package-lock.json", "CHANGELOG.md"]
autonomy = "checked"
\`\`\``;

const revisionOf = async ({ call }: DemoActor, task: string) => ({
  task,
  revision: (await call("work_show", { task })).revision,
});

/** Cites a quotation for a field of the task's record, and adds a check of the limit that the quotation sets. */
async function citeLimit(
  actor: DemoActor,
  task: string,
  field: string,
  source: { ref: string; quote: string },
  most: number,
) {
  const { id } = await actor.call("work_cite", {
    ...(await revisionOf(actor, task)),
    citation: { field, ...source },
  });
  const check = { field, op: "lte", expected: most, citation: id } as const;
  await actor.call("work_expect", { ...(await revisionOf(actor, task)), check });
}

async function constraint({ call }: DemoActor, quote: string): Promise<{ ref: string; quote: string }> {
  return { ref: (await call("add_task_note", { kind: "constraint", body: quote })).id, quote };
}

/** Makes a plan whose values cite their sources, and then changes one of those. */
async function planRollout({ you, agent }: DemoTeam): Promise<string> {
  const traffic = await constraint(you, "At most 10 percent of customers may see a new checkout in its first week.");
  const rebate = await constraint(you, "No campaign may take more than 15 percent off.");
  const task = await you.add("Plan the spring rollout", { checks: ["work"], labels: ["release"] });
  const planner = agent("planner");
  const at = () => revisionOf(planner, task);
  await planner.start(task);
  await planner.call("work_patch", { ...(await at()), values: { traffic_percent: 25, discount_percent: 15 } });
  await citeLimit(you, task, "traffic_percent", traffic, 10);
  await citeLimit(you, task, "discount_percent", rebate, 15);
  const text = `A quarter of the traffic is more than ${traffic.ref} allows. Starting with a tenth.`;
  await planner.call("work_journal", { ...(await at()), entry: { text } });
  const value = { stages: ["staff", "returning customers", "everyone"], days_per_stage: 7 };
  await planner.call("artifact_edit", { ...(await at()), edits: [{ op: "set", path: "", value }] });
  await planner.call("work_patch", { ...(await at()), values: { traffic_percent: 10 } });
  await you.call("revise_note", { id: rebate.ref, body: "No campaign may take more than 12 percent off." });
  await planner.call("task_status", { task });
  return task;
}

/** Leaves a task whose only source has been retired, so that it cannot be judged. */
async function loseASource({ you, agent }: DemoTeam): Promise<void> {
  const source = await constraint(you, "Goods can be returned for up to 30 days.");
  const task = await you.add("Write the returns policy", { checks: ["work"], labels: ["docs"], priority: 3 });
  const planner = agent("planner");
  await planner.start(task);
  await planner.call("work_patch", { task, revision: 0, values: { return_days: 30 } });
  await citeLimit(you, task, "return_days", source, 30);
  await you.call("retire_source", { id: source.ref, reason: "The terms are being rewritten." });
  await planner.call("set_status", { task, status: "todo" });
}

/** Adds tasks that are yet to start, and some that failed or were cancelled. */
export async function planAhead(team: DemoTeam, { rounding, coupons, tax, payments }: Features): Promise<void> {
  const { you, agent } = team;
  const rollout = await planRollout(team);
  const receipts = await you.add("Email the receipt", {
    after: [tax, payments],
    labels: ["receipts"],
    assignee: "tester",
  });
  const after = [rounding, coupons, receipts, rollout];
  const release = await you.add("Release the spring checkout", { after, labels: ["release"], priority: 1 });
  await you.add("Announce the spring campaign", {
    after: [release, coupons],
    checks: [],
    criteria: ["It names the end date"],
  });
  await loseASource(team);

  const tester = agent("tester");
  await tester.add("Prices over €10,000 overflow the receipt", { triage: true, labels: ["receipts"] });
  const cache = await you.add("Cache exchange rates", { priority: 3 });
  await tester.start(cache);
  await tester.call("set_status", {
    task: cache,
    status: "failed",
    reason: "The feed's terms forbid keeping its rates.",
  });
  const cheques = await you.add("Accept cheques", { priority: 4 });
  await you.call("set_status", { task: cheques, status: "cancelled", reason: "Nobody has asked for it." });
  const domain = await you.add("Renew the shop's domain");
  const waive = "It was done at the registrar, where no check can look.";
  await you.call("set_status", { task: domain, status: "done", handoff_notes: "Renewed for two years.", waive });
}

export async function talk({ you, agent }: DemoTeam, { coupons, rounding }: Features): Promise<void> {
  const [builder, tester, planner] = [agent("builder"), agent("tester"), agent("planner")];
  await you.call("add_task_note", {
    kind: "decision",
    body: "Prices are whole cents everywhere. Only the receipt shows euros.",
    trail: { why: "Fractions of a euro do not add up in floating point" },
  });
  const content =
    "# Release checklist\n\n1. Recheck every finished task.\n2. Tag the commit.\n3. Watch the first hundred orders.\n";
  await planner.call("write_file", { path: "release/checklist.md", content });
  await planner.call("propose_definition", { body: DEFINITION });

  const { id } = await tester.call("send_message", { body: `Does ${rounding} round before or after the discount?` });
  await builder.call("send_message", { reply_to: id, body: "After it, in `discount()`." });
  const question = "On which day do we release?";
  const poll = await planner.call("poll", { action: "create", question, options: ["Tuesday", "Thursday"] });
  await planner.call("poll", { action: "vote", id: poll.id, option: "Tuesday" });
  await builder.call("send_message", { body: `@you may a coupon and a discount be combined? ${coupons} assumes not.` });
}
