// Random edits on both sides, between syncs that are killed, lose replies and meet rate limits.

import { expect, test } from "vitest";
import { VouchError } from "../../src/index.ts";
import { amount, dice, SEED } from "../support/soak.ts";
import { cloneOf, minutesUntilNow, SLOW, visible } from "./clone.ts";
import { asStored, LIMITED, refusal, scriptedTracker, WRITERS } from "./scripted-tracker.ts";

const [CASES, STEPS] = [amount(3, 40), amount(120, 250)];

const STATES = { done: "completed", cancelled: "not_planned" };

async function play(seed) {
  const { below, pick, chance } = dice(seed);
  const hub = await scriptedTracker({ pageSize: 3 });
  const { box, dev, sync, pass, sql, notesOn } = cloneOf(hub);
  let words = 0;
  const word = () => `w${++words}`;
  /** What was written and has been neither knowingly replaced nor given up in a conflict, as "ITEM FIELD" and values. */
  const standing = new Map();
  const [items, met] = [[], new Set()];
  const valuesOf = (item, field) => {
    const key = `${item.name} ${field}`;
    return standing.get(key) ?? standing.set(key, new Set()).get(key);
  };
  const replace = (item, field, seen, value) => {
    valuesOf(item, field).delete(seen);
    if (value !== undefined) valuesOf(item, field).add(value);
  };
  const itemOf = (field, id) => items.find((item) => id && item[field] === id)?.name ?? "";

  async function here({ task }) {
    const { title, description, status, assignee, labels, parent, after } = await dev.show(task);
    const comments = (await notesOn(task)).map((note) => note.split(/\s/).at(-1)).sort();
    const links = { parent: itemOf("task", parent), after: after.map((id) => itemOf("task", id)).sort() };
    return {
      title,
      text: description,
      state: STATES[status] ?? "open",
      assignee: assignee ?? "",
      labels,
      comments,
      ...links,
    };
  }
  function there({ number }) {
    const issue = hub.issue(number);
    const said = issue.comments.filter(({ body }) => !body.startsWith("<!-- vouch:status"));
    return {
      title: issue.title,
      text: visible(issue),
      state: issue.state === "open" ? "open" : issue.reason,
      assignee: issue.assignees.join(),
      labels: issue.labels.toSorted(),
      comments: said.map((one) => visible(one).split(/\s/).at(-1)).sort(),
      parent: itemOf("number", issue.parent),
      after: issue.after.map((one) => itemOf("number", one)).sort(),
    };
  }

  /** Learns the other halves from the ledger's links and the issues' markers. */
  async function pair() {
    for (const { task_id, number, key } of await sql("select * from issue_links")) {
      const item = items.find((one) => one.task === `T-${task_id}` || (number && one.number === number));
      Object.assign(item, { task: `T-${task_id}`, number: number ?? item.number, isLinked: number !== null, key });
    }
  }

  async function create() {
    const name = word();
    const made = chance(0.5) ? { task: (await dev.add(name)).id } : { number: hub.open(name).number };
    items.push({ name, ...made });
    replace(items.at(-1), "title", undefined, name);
  }

  async function edit() {
    const item = pick(items);
    const isHere = item.task && (!item.number || chance(0.5));
    const [seen, value] = [isHere ? await here(item) : there(item), word()];
    const apply = (ours, theirs) => (isHere ? dev.edit(item.task, ours) : hub.edit(item.number, theirs));
    // Links lead only to earlier items, so that no cycle can arise.
    const other = pick([undefined, ...items.slice(0, items.indexOf(item)).filter(({ isLinked }) => isLinked)]);
    // These have few values, so two edits could cancel out. Each is edited again only once both sides have it.
    const isSettled = (field) => item.isLinked && !item.unsettled?.has(`${field} ${isHere}`);
    const unsettle = (field) => {
      item.unsettled = new Set([...(item.unsettled ?? []), `${field} ${isHere}`]);
    };
    const field = pick(["title", "text", "labels", "comments", "state", "assignee", "parent", "after"]);
    if (field === "title") await apply({ title: value }, { title: value });
    if (field === "text") await apply({ description: `@x #1\n${value}` }, { body: asStored(`@x #1\n${value}`) });
    if (field === "title" || field === "text")
      replace(item, field, seen[field], field === "text" ? `@x #1\n${value}` : value);
    if (field === "comments") {
      await (isHere ? dev.note(value, { task: item.task }) : hub.comment(item.number, "eve", value));
      replace(item, field, undefined, value);
    }
    if (field === "labels") {
      const dropped = chance(0.4) ? seen.labels[0] : undefined;
      const labels = [...seen.labels.filter((one) => one !== dropped), value];
      await apply({ labels: [value], drop_labels: dropped && [dropped] }, { labels });
      replace(item, field, dropped, value);
    }
    if (!["state", "assignee", "parent", "after"].includes(field) || !isSettled(field)) return;
    unsettle(field);
    if (field === "assignee") {
      const login = pick(["", ...WRITERS].filter((one) => !seen.assignee.includes(one) || (!one && seen.assignee)));
      await apply({ assignee: login || "open" }, { assignees: login ? [login] : [] });
      replace(item, field, seen.assignee, login);
    } else if (field === "state") {
      const state = seen.state === "open" ? pick(["completed", "not_planned"]) : "open";
      if (!isHere)
        hub.edit(item.number, state === "open" ? { state, reason: "reopened" } : { state: "closed", reason: state });
      else if (seen.state === "completed") await dev.call("reject_handoff", { task: item.task, reason: "Again." });
      else if (state === "not_planned") await dev.move(item.task, "cancelled", "No.");
      else {
        await dev.start(item.task, "Now.");
        await (state === "open" ? dev.move(item.task, "blocked", "Later.") : dev.done(item.task));
        if (seen.assignee) unsettle("assignee");
        await dev.edit(item.task, { assignee: seen.assignee || "open" });
      }
      replace(item, field, seen.state, state);
    } else if (field === "parent" && seen.parent !== (other?.name ?? "")) {
      await apply({ parent: other?.task ?? "none" }, { parent: other?.number ?? 0 });
      replace(item, field, seen.parent, other?.name ?? "");
    } else if (field === "after" && other) {
      const has = seen.after.includes(other.name);
      const after = [
        ...hub.issue(item.number).after.filter((one) => one !== other.number),
        ...(has ? [] : [other.number]),
      ];
      await apply({ [has ? "drop_after" : "after"]: [other.task] }, { after });
      replace(item, field, other.name, has ? undefined : other.name);
    }
  }

  async function resolve({ items: reported }) {
    for (const { task, conflicts } of reported)
      for (const { field, here: ours, github } of conflicts) {
        const keep = pick(["here", "github"]);
        await dev.call("resolve_sync_conflict", { task, field, keep });
        const lost = keep === "here" ? github : ours;
        replace(
          items.find((item) => item.task === task),
          field,
          field === "parent" ? itemOf("number", Number(lost)) : lost,
        );
        met.add("conflict");
      }
  }

  async function troubledSync() {
    const stop = new AbortController();
    const running = chance(0.15) && box.start("sync", "github", "--all", "--yes");
    const kill = () => (running ? running.child.kill("SIGKILL") && running.ended : stop.abort());
    const faults = {
      [running ? "kill" : "interruption"]: kill,
      lost: "lost",
      unsent: "unsent",
      error: refusal(502),
      primary: LIMITED.primary(),
      secondary: LIMITED.secondary(),
      exhausted: LIMITED.primary(3600),
    };
    const lagging = chance(0.3) ? hub.issues.length - below(2) : Infinity;
    hub.lags = ({ number }) => number > lagging;
    hub.fault = ({ method }) => {
      if (!chance(method === "GET" ? 0.02 : 0.3)) return undefined;
      const name = pick([...Object.keys(faults), ...(running ? ["kill", "kill", "kill"] : ["lost"])]);
      met.add(name);
      return faults[name];
    };
    const expected = ["interrupted", "rate_limited", "github_failed"];
    if (running) expect((await running.ended).stderr).toMatch(/^$|rate limit|did not answer/);
    else
      await sync({ all: true }, { signal: stop.signal }).then(resolve, (error) => {
        if (!(error instanceof VouchError && expected.includes(error.code))) throw error;
      });
    Object.assign(hub, { fault() {}, lags: () => false });
    if (chance(0.5)) pass(2);
    await pair();
  }

  async function expectAgreement() {
    for (let run = 0; run < 3; run++) {
      pass(2);
      const reply = await sync({ all: true });
      await pair();
      await resolve(reply);
    }
    const writes = hub.writes().length;
    expect([(await sync()).items, hub.writes().length]).toEqual([[], writes]);
    expect([hub.issues.length, (await sql("select id from tasks")).length]).toEqual([items.length, items.length]);
    for (const item of items) {
      const ours = await here(item);
      expect(there(item), item.name).toEqual(ours);
      for (const [field, value] of Object.entries(ours)) {
        const written = [...valuesOf(item, field)].sort();
        if (Array.isArray(value)) expect(value, `${item.name} ${field}`).toEqual(written);
        else
          expect(
            written.filter((one) => one !== value),
            `lost from ${item.name} ${field}`,
          ).toEqual([]);
      }
      expect(
        hub.issue(item.number).comments.filter(({ body }) => body.startsWith("<!-- vouch:status")).length,
      ).toBeLessThan(2);
      item.unsettled = undefined;
    }
  }

  pass(minutesUntilNow());
  await create();
  for (let step = 1; step <= STEPS; step++) {
    if (chance(0.12) && items.length < 6) await create();
    else await (chance(0.75) ? edit() : troubledSync());
    if (step % 30 === 0) await expectAgreement();
  }
  await expectAgreement();
  return met;
}

test("the two sides end equal, and no edit is lost", { ...SLOW, timeout: amount(600_000, 3_600_000) }, async () => {
  const met = new Set();
  for (let index = 0; index < CASES; index++) for (const one of await play(SEED * 1000 + index)) met.add(one);
  expect([...met]).toEqual(expect.arrayContaining(["kill", "lost", "primary", "secondary", "conflict"]));
});
