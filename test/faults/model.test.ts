/** @module-tag slow */
import { expect, test } from "vitest";
import { amount, dice, SEED } from "../support/soak.ts";
import { onBothDatabases } from "../support/team.ts";
import { BUGGY, LedgerModel, OUTSIDER, PERSON } from "./ledger-model.ts";

const SECRET = "heron";
const ACTORS = [PERSON, "agent-1", "agent-2", "agent-3", OUTSIDER];

const MOVES = {
  start: (member, id, _, isForced) => member.start(id, isForced ? "Mine now" : undefined),
  release: (member, id, word) => member.move(id, "todo", word),
  block: (member, id, word) => member.move(id, "blocked", word),
  cancel: (member, id, word) => member.move(id, "cancelled", word),
  run: (member, task) => member.run({ task, force: true }),
  done: (member, id, word) => member.done(id, { handoff_notes: word }),
  approve: (member, task) => member.call("approve_work", { task }),
  reject: (member, task, reason) => member.call("reject_handoff", { task, reason }),
  note: (member, task, word) => member.note(`Remark ${word}`, { task, mentions: [OUTSIDER] }),
};

/** What a holder mostly does next, so that tasks get somewhere. */
const LIKELY = {
  todo: ["start"],
  doing: ["run", "run", "done"],
  blocked: ["start"],
  done: ["approve", "reject"],
  cancelled: ["start"],
};

const outcomeOf = (call) =>
  call.catch((error) => {
    if (error.code === "internal") throw error;
    return { error: error.toJSON() };
  });

async function play({ box, dev, member, pass }, seed, steps) {
  const { chance, pick, below } = dice(seed);
  const model = new LedgerModel();
  const members = Object.fromEntries(ACTORS.map((name) => [name, name === PERSON ? dev : member({ as: name })]));
  const verdicts = new Set();
  await dev.set("groups.core", ACTORS.filter((name) => name !== OUTSIDER).join());

  function edit(content) {
    model.content = content;
    box.write("src/price.js", content);
  }

  async function file() {
    const actor = pick(ACTORS);
    const isSecret = actor !== OUTSIDER && chance(0.4);
    const earlier = model.tasks.filter((task) => isSecret || !task.isSecret);
    const input = {
      title: `Task ${model.tasks.length} ${isSecret ? SECRET : "plain"}`,
      ...(isSecret && { group: "core" }),
      after: earlier.length > 0 && chance(0.3) ? [pick(earlier).id] : [],
      criteria: chance(0.3) ? ["It is right"] : [],
    };
    model.add((await members[actor].call("create_task", input)).id, actor, input);
  }

  async function move(task, step) {
    const isLikely = chance(0.6);
    const name = pick(isLikely ? LIKELY[model.status(task)] : Object.keys(MOVES));
    if (name === "approve" && task.stored !== "done") return;
    const actor = isLikely ? (task.claim?.name ?? (name === "approve" ? PERSON : pick(ACTORS))) : pick(ACTORS);
    const isForced = chance(0.25);
    const reply = await outcomeOf(MOVES[name](members[actor], task.id, task.isSecret ? SECRET : "plain", isForced));
    const said = `step ${step}: ${actor} ${name} ${task.id}: ${JSON.stringify(reply.error)}`;
    if (actor === OUTSIDER) expect(JSON.stringify(reply), said).not.toContain(SECRET);
    if (model.sees(actor, task)) expect(!reply.error, said).toBe(Boolean(model[name](actor, task, isForced)));
    else expect(reply.error, said).toMatchObject({ code: "not_found", message: `There is no task ${task.id}.` });
  }

  async function race(task) {
    const racers = ACTORS.filter((name) => model.sees(name, task) && name !== task.claim?.name);
    const replies = await Promise.all(racers.map((name) => outcomeOf(members[name].start(task.id))));
    const winners = racers.filter((_, index) => !replies[index].error);
    expect(winners).toHaveLength(model.start(winners[0] ?? racers[0], task, false) ? 1 : 0);
  }

  async function compareTask(task, step) {
    // The model keeps a done task's recorded verdict, and judges any other on today's content.
    const { status, holder, verdict, co_claimants } = await dev.show(task.id, { here: task.stored !== "done" });
    expect({ status, holder, verdict, co_claimants }, `step ${step}: ${task.id}`).toEqual({
      status: model.status(task),
      holder: model.holder(task),
      verdict: model.verdict(task),
      co_claimants: [],
    });
    verdicts.add(verdict);
  }

  async function compareView(actor) {
    const [reader, limit] = [members[actor], 10_000];
    const seen = model.tasks.filter((task) => model.sees(actor, task));
    const replies = [
      await reader.call("list_tasks", { all: true, limit }),
      await reader.call("ready_tasks", { limit }),
      await reader.call("search", { q: "remark", limit: 1 }),
      await reader.call("catch_up", {}),
      await reader.call("read", { view: "board" }),
    ];
    const [listed, ready, remarks] = replies;
    const idsOf = (tasks) => [tasks.map(({ id }) => id), tasks.length];
    expect([listed.items.map(({ id }) => id), listed.total]).toEqual(idsOf(seen));
    expect([ready.items.map(({ id }) => id), ready.total]).toEqual(idsOf(model.ready(actor)));
    expect(remarks.total).toBe(seen.reduce((sum, { notes }) => sum + notes, 0));
    if (actor === OUTSIDER) expect(JSON.stringify(replies)).not.toContain(SECRET);
  }

  edit("one");
  await file();
  for (let step = 0; step < steps; step++) {
    const [task, roll] = [pick(model.tasks.slice(-5)), below(100)];
    if (roll < 6) await file();
    else if (roll < 14) edit(pick(["one", "two", BUGGY]));
    else if (roll < 17) {
      pass(5 * 60);
      model.lapse();
    } else if (roll < 21) await race(task);
    else if (roll < 27) await compareView(pick([OUTSIDER, ...ACTORS]));
    else await move(task, step);
    await compareTask(task, step);
  }
  for (const task of model.tasks) await compareTask(task, "last");
  for (const actor of ACTORS) await compareView(actor);
  return verdicts;
}

onBothDatabases("random operations by five actors", (makeTeam) => {
  const seeds = Array.from({ length: amount(1, 8) }, (_, index) => SEED * 1000 + index);
  test.each(seeds)("agree with a simple model, from seed %i", { timeout: 3_600_000 }, async (seed) => {
    expect(await play(await makeTeam(), seed, amount(150, 500))).toContain("verified");
  });
});
