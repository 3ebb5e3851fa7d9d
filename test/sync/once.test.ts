// Whatever breaks, and whoever else syncs, each issue, task and comment is made once.

import { describe, expect, test } from "vitest";
import { serve } from "../support/server.ts";
import { refused, team } from "../support/team.ts";
import { cloneOf, minutesUntilNow, SLOW, signIn, visible } from "./clone.ts";
import { LIMITED, refusal, scriptedTracker } from "./scripted-tracker.ts";

async function withWork(hub, login) {
  const shop = cloneOf(hub, login);
  await shop.dev.add("Ours", { labels: ["go"], description: "Words" });
  await shop.dev.note("A remark", { task: "T-1" });
  await shop.one.start("T-1");
  return shop;
}

function expectOnce({ issues }) {
  expect(issues).toMatchObject([{ title: "Ours", labels: ["go"] }]);
  expect(issues[0].comments.map(visible).sort()).toEqual([
    "**Vouch, T-1.** Claimed by agent-1.",
    "**dev** wrote in Vouch:\n\nA remark",
  ]);
}

const atWrite = (hub, nth, fault) => {
  hub.fault = ({ method }) => (method !== "GET" && hub.writes().length === nth ? fault : undefined);
};

describe("sync github", SLOW, () => {
  const FAULTS = {
    lost: "lost",
    unsent: "unsent",
    502: refusal(502),
    primary: LIMITED.primary(),
    secondary: LIMITED.secondary(),
  };
  test.each(Object.keys(FAULTS))("writes once when any write meets %s, although lists lag", async (fault) => {
    for (const nth of [1, 2, 3, 4]) {
      const hub = await scriptedTracker();
      const { sync, pass, dev } = await withWork(hub);
      hub.lags = () => true;
      atWrite(hub, nth, FAULTS[fault]);
      await sync({ all: true });
      pass(2);
      await sync();
      expectOnce(hub);
      expect(await dev.list()).toEqual(["T-1"]);
    }
  });

  test.each([1, 2, 3, 4])("writes once when it is killed at write %i", async (nth) => {
    const hub = await scriptedTracker();
    const { box, dev, pass, sync } = await withWork(hub);
    await dev.set("policy.lease", "3650d");
    const { child, ended } = box.start("sync", "github", "--all", "--yes");
    atWrite(hub, nth, () => child.kill("SIGKILL") && ended);
    expect((await ended).status).toBe(null);
    await box.run("sync", "github");
    pass(minutesUntilNow() + 2);
    await sync();
    expectOnce(hub);
  });

  test("loses no edit that undoes a write whose reply was lost", async () => {
    const hub = await scriptedTracker();
    const { sync, dev } = await withWork(hub);
    await sync({ all: true });
    await dev.edit("T-1", { title: "Another" });
    const stop = new AbortController();
    atWrite(hub, hub.writes().length + 1, () => stop.abort());
    await refused(sync({}, { signal: stop.signal }), "interrupted");
    await dev.edit("T-1", { title: "Ours" });
    await sync();
    expectOnce(hub);
  });

  test("does not repeat a write whose reply was lost, once somebody has undone it on GitHub", async () => {
    const hub = await scriptedTracker();
    const { sync, dev } = await withWork(hub);
    await sync({ all: true });
    for (const edit of [{ title: "Another" }, { labels: ["more"] }, { drop_labels: ["go"] }, { assignee: "bob" }]) {
      await dev.edit("T-1", edit);
      const stop = new AbortController();
      atWrite(hub, hub.writes().length + 1, () => stop.abort());
      await refused(sync({}, { signal: stop.signal }), "interrupted");
      const undone = { title: "Ours", labels: ["go"] };
      hub.edit(1, { ...undone, assignees: [] });
      expect((await sync()).items[0].pushed).toEqual([]);
      expect(await dev.show("T-1")).toMatchObject({ ...undone, assignee: null });
    }
  });

  test("reads an issue again after a rate limit, and stops at a long one", async () => {
    const hub = await scriptedTracker();
    const { sync, dev } = await withWork(hub);
    await sync({ all: true });
    await dev.edit("T-1", { title: "Another" });
    hub.fault = ({ method }) =>
      method === "PATCH" ? hub.edit(1, { title: "Meanwhile" }) && LIMITED.secondary() : undefined;
    expect((await sync()).items[0].conflicts).toEqual([{ field: "title", here: "Another", github: "Meanwhile" }]);
    hub.fault = () => LIMITED.primary(3600);
    const start = hub.requests.length;
    await refused(sync(), "rate_limited");
    expect(hub.requests).toHaveLength(start + 1);
  });

  test("a stranger's markers take over nothing", async () => {
    const hub = await scriptedTracker();
    const { sync, pass, dev, notesOn } = await withWork(hub);
    const copied = new Set();
    hub.fault = ({ method, path, sent }) => {
      if (method !== "POST" || copied.has(sent)) return undefined;
      copied.add(sent);
      const { title, body } = JSON.parse(sent);
      if (path.endsWith("/issues")) hub.open(title, { author: "eve", body });
      else if (body) hub.comment(2, "eve", body);
      return body && "unsent";
    };
    for (let run = 0; run < 5; run++, pass(2)) await sync({ tasks: ["T-1"] });
    expect((await dev.show("T-1")).issue).toMatch(/#2$/);
    expect(hub.issue(2).comments.map(({ author }) => author)).toEqual(["eve", "eve", "ann", "ann"]);
    expect((await notesOn("T-1")).map((note) => note.split(":")[0])).toEqual(["dev", "eve (GitHub)", "eve (GitHub)"]);
  });

  test("two clones with ledgers of their own share each issue, and one status comment", async () => {
    const hub = await scriptedTracker();
    const [first, second] = [await withWork(hub), cloneOf(hub, "bob")];
    await second.dev.add("Ours", { description: "Words" });
    await second.two.start("T-1");
    hub.open("Theirs");
    for (const { sync } of [first, second]) await sync({ all: true });
    for (const { three } of [first, second]) await three.start("T-2");
    // Each posts its status of #1 before it can see the other's.
    let arrive = null;
    const both = new Promise((resolve) => (arrive = resolve));
    let waiting = 0;
    hub.fault = ({ method }) => (method === "POST" ? (++waiting === 2 ? arrive() : both) : undefined);
    await Promise.all([first.sync(), second.sync()]);
    for (const { sync } of [first, second]) await sync();
    const writes = hub.writes().length;
    for (const { sync, dev } of [first, second])
      expect([(await sync()).items, await dev.list()]).toEqual([[], ["T-1", "T-2"]]);
    expect([hub.issues.length, hub.writes().length]).toEqual([2, writes]);
    expect(hub.issue(1).comments.map(visible)).toEqual([
      expect.stringMatching(/^(\*\*Vouch, T-2.\*\* Claimed by agent-3.\s*){2}$/),
    ]);
    expect(hub.issue(2).comments.map(visible)).toEqual([
      expect.stringContaining("A remark"),
      expect.stringMatching(/agent-1.*agent-2/s),
    ]);
    expect(await second.notesOn("T-1")).toEqual(["ann (GitHub): **dev** wrote in Vouch:\n\nA remark"]);
  });

  test("two ledgers that send the same tasks at the same moment keep one issue for each", async () => {
    const hub = await scriptedTracker();
    const clones = [cloneOf(hub, "ann"), cloneOf(hub, "bob")];
    const titles = ["First", "Second", "Third"];
    for (const { dev } of clones) for (const title of titles) await dev.add(title);
    let arrive = null;
    const both = new Promise((resolve) => (arrive = resolve));
    let waiting = 0;
    hub.fault = ({ method }) => (method === "POST" ? (++waiting === 2 ? arrive() : both) : undefined);
    const replies = await Promise.all(clones.map(({ sync }) => sync({ all: true })));
    expect(JSON.stringify(replies)).toContain("duplicate #2 closed");
    const open = hub.issues.filter(({ state }) => state === "open");
    expect(open.map(({ title }) => title).sort()).toEqual(titles);
    const writes = hub.writes().length;
    for (const { sync, sql } of clones) {
      expect((await sync()).items).toEqual([]);
      const issues = (await sql("select issue from tasks")).map(({ issue }) => Number(issue.split("#")[1]));
      expect(issues.sort()).toEqual(open.map(({ number }) => number));
    }
    expect(hub.writes().length).toBe(writes);
  });

  test("overwrites no edit that is made on GitHub while earlier writes are under way", async () => {
    const hub = await scriptedTracker();
    const { dev, sync } = cloneOf(hub);
    hub.open("Theirs", { body: "Old" });
    await sync({ all: true });
    await dev.edit("T-1", { title: "Ours", description: "Here", assignee: "bob" });
    atWrite(hub, 1, () => hub.edit(1, { body: "There" }));
    const { items } = await sync();
    expect(items).toMatchObject([{ conflicts: [{ field: "text", here: "Here", github: "There" }] }]);
    expect(hub.issue(1)).toMatchObject({ title: "Ours", body: "There", assignees: ["bob"] });
  });

  test("keeps the part that another ledger adds to the status comment meanwhile", async () => {
    const hub = await scriptedTracker();
    const [first, second] = [await withWork(hub), cloneOf(hub, "bob")];
    for (const { sync } of [first, second]) await sync({ all: true });
    await second.two.start("T-1");
    await first.dev.edit("T-1", { title: "Renamed" });
    await first.one.move("T-1", "blocked", "No key.");
    atWrite(hub, hub.writes().length + 1, () => second.sync());
    await first.sync();
    expect(hub.issue(1).comments.map(visible).join()).toMatch(/No key.*agent-2/s);
  });

  test("two clones on one server, at the same moment, and a third that brings its own ledger", async () => {
    const hub = await scriptedTracker();
    const shop = await withWork(hub);
    const server = await serve(shop);
    const clones = [];
    for (const login of ["ann", "bob"]) {
      const { box, member } = team();
      signIn(box, hub, login);
      const token = await server.token(login, { person: true });
      clones.push(member({}, box.with({ VOUCH_URL: server.url, VOUCH_TOKEN: token })));
    }
    await Promise.all(clones.map((clone) => clone.call("sync_github", { all: true, yes: true })));
    expectOnce(hub);

    const own = cloneOf(hub, "cy");
    await own.sync({ all: true });
    await own.dev.add("Of the third");
    await own.sync();
    const token = await server.token("cy", { person: true });
    await own.box.with({ VOUCH_TOKEN: token }).vouch("connect", server.url, "--bring");
    const writes = hub.writes().length;
    await clones[0].call("sync_github", {});
    expect([hub.writes().length, await shop.sql("select title from tasks where title != 'Ours'")]).toEqual([
      writes,
      [{ title: "Of the third" }],
    ]);
  });
});
