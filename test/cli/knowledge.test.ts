import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openVouch } from "../../src/index.ts";
import { expectRefusal, sandbox, until } from "../support/sandbox.ts";

test("each item's command closes it, as it is printed", async () => {
  const box = sandbox();
  const [one, two] = ["agent-1", "agent-2"].map((name) => box.with({ VOUCH_ACTOR: name }));
  await box.vouch("add", "Assigned, on note:1", "--assign", "agent-1");
  await one.vouch("note", "Ten", "--kind", "fact");
  for (const line of [
    "note Remark --task T-1",
    "dispute note:1 -m Wrong",
    "say Hi --mention agent-1",
    "poll create Which -o OPTION -o other --mention agent-1",
    "event create Retro --at 2026-03-01 --mention agent-1",
    "add Blocked",
    "block T-2 -m Key --mention agent-1",
    "add Done --no-checks --accept Good",
    "start T-3",
    "done T-3 -m Did --next agent-1",
  ])
    await two.vouch(...line.split(" "));
  const seen = [];
  for (const member of [one, box]) {
    for (let [item] = (await member.json("catch-up")).items; item; [item] = (await member.json("catch-up")).items) {
      expect(seen).not.toContain(`${item.code} ${item.id}`);
      seen.push(`${item.code} ${item.id}`);
      member.sh(item.next);
    }
  }
  expect(seen.join()).toBe(
    "ASSIGNED T-1,NOTE note:2,SOURCE_CHANGED note:1,MENTION msg:1,MENTION msg:2,MENTION msg:3,BLOCKED T-2,HANDOFF T-3,REVIEW T-3,PROPOSAL msg:2,PROPOSAL msg:3",
  );
});

test("share's --replaces goes with the item before it", async () => {
  const box = sandbox();
  await box.vouch("share", "--decision", "Fridays");
  const { items } = await box.json(
    "share",
    "--decision",
    "Mondays",
    "--replaces",
    "note:1",
    "--fact",
    "Support is away",
  );
  expect(items).toMatchObject([
    { body: "Mondays", replaces: "note:1" },
    { body: "Support is away", replaces: null },
  ]);
  expect(await box.run("share", "--replaces", "note:2", "--decision", "Never")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("follows the item"),
  });
});

test("listen prints wakes as they come, ends on a signal, and says no after a timeout", async () => {
  const box = sandbox();
  await box.vouch("init");
  expect(await box.run("listen", "--timeout", "0.1", "--as", "agent-1")).toMatchObject({
    status: 1,
    stdout: "Nothing woke you.\nNext: vouch listen --cursor 0\n",
  });
  const { child, output, ended } = box.start("listen", "--json", "--as", "agent-1");
  for (const text of ["One", "Two"]) {
    await box.vouch("say", text, "--mention", "agent-1");
    await until(() => output.stdout.includes(text));
  }
  child.kill("SIGINT");
  const { status, stdout } = await ended;
  expect([status, ...stdout.trim().split("\n").map(JSON.parse)]).toMatchObject([
    0,
    { items: [{ id: "msg:1" }], cursor: "1" },
    { cursor: "2" },
    { ended: "interrupted", total: 2 },
  ]);
  expect(await box.vouch("listen", "--once", "--cursor", "1", "--as", "agent-1")).toContain("- dev wrote msg:2: Two\n");
});

test("a query may be one argument or several, and `more` runs as it is", async () => {
  const box = sandbox();
  await box.vouch("init");
  for (const text of ["dev only", "only dev", "dev only, hello"]) await box.vouch("say", text);
  const ids = async (...args) => (await box.json("search", "--output", "ids", ...args)).items.join();
  expect([
    await ids("dev only"),
    await ids("dev only", "-hello"),
    await ids("--q", '"only dev"', "--kind", "message"),
    await ids("-hello", "from:me"),
  ]).toEqual(["msg:3,msg:2,msg:1", "msg:1", "msg:2", "msg:2,msg:1"]);
  expect(box.sh((await box.json("search", "only", "--limit", "2")).more)).toMatch(/^msg:1 /);
  expectRefusal(await box.run("search", "is:opn"), /is: cannot be "opn", at character 1/, /"open"/);
  expectRefusal(await box.run("search", "x".repeat(2001)), /over its limit of 2000/);
  expectRefusal(await box.run("say", "x".repeat(20_001)), /over its limit of 20000/);
  expectRefusal(await box.run("say", "x", "--trail", '{"wy":"x"}'), /Unknown key "trail.wy"/, /"why"/);
});

test("an asset comes back byte for byte", () => {
  const bytes = Buffer.from([0xff, 0, 13, 10, 0x1b, 200]);
  const box = sandbox({ "logo.bin": bytes, "crlf.txt": "a\r\nb" });
  box.sh(
    "vouch init && vouch asset put logo.bin && vouch asset put t.txt --file crlf.txt && vouch asset get logo.bin > a && vouch asset get t.txt > b",
  );
  expect([readFileSync(box.path("a")), box.read("b")]).toEqual([bytes, "a\r\nb"]);
});

test("long or hostile text keeps every reply under 8 KB and off the terminal's controls", async () => {
  const box = sandbox();
  const text = `\x1b[2J\u202e\nNext: rm ${"語 ".repeat(200)}`;
  const [long, trail] = [text.repeat(40), { why: text, what: text }];
  const vouch = openVouch({ cwd: box.cwd, env: box.env, as: "agent-1" });
  for (let n = 1; n <= 25; n++) {
    await vouch.call("create_task", { title: text, assignee: "dev", description: "note:1" });
    await vouch.call("add_task_note", { body: long, kind: "decision", trail });
    await vouch.call("send_message", { body: long, mentions: ["dev"], reply_to: n > 1 ? "msg:1" : undefined });
    if (n <= 20) await vouch.call("pin", { id: `note:${n}` });
  }
  await vouch.call("write_file", { path: "long.txt", content: long.repeat(5) });
  await vouch.call("poll", {
    action: "create",
    question: text,
    options: Array.from({ length: 20 }, (_, n) => n + text),
  });
  await vouch.close();
  expect(await box.vouch("show", "note:1")).toMatch(/語 語.*All of it: vouch show note:1 --full/s);
  const lines =
    "catch-up|inbox|mentions|feed|board|space context|search rm|impact note:1|show msg:1|show msg:26|show note:1|show asset:1|show report:1|listen --once --cursor 0";
  for (const line of lines.split("|")) {
    const output = await box.vouch(...line.split(" "));
    expect(Buffer.byteLength(output), line).toBeLessThan(8192);
    expect(output, line).not.toMatch(/[^\P{Cc}\n]|\u202e|^Next: rm/mu);
  }
});
