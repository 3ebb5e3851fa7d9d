import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { agent } from "../support/agents.ts";
import { CLI, expectRefusal, PROJECT, sandbox, until } from "../support/sandbox.ts";
import { proxyTo, serve, serveFrom, whenServing } from "../support/server.ts";
import { team as makeTeam, onBothDatabases, refused } from "../support/team.ts";

const CONNECTION = ".git/vouch/connection.json";

/** A server, and a clone on what could be another machine. */
async function open() {
  const home = sandbox();
  await home.vouch("init");
  const server = await serveFrom(home);
  const { token: person } = await home.json("token", "create", "dev", "--person");
  const { token: bot } = await home.json("token", "create", "bot");
  return { home, server, url: server.url, person, bot, clone: sandbox({ ...PROJECT, "spec.md": "Ten at most.\n" }) };
}

test("a connected clone runs its checks itself, cites its own files, and keeps no ledger", async () => {
  const { home, url, person, clone } = await open();
  clone.exec([CLI, "connect", `${url}/`, "--token", "-"], { input: `${person}\n` });
  expect(statSync(clone.path(CONNECTION)).mode & 0o777).toBe(0o600);
  clone.sh("vouch add 'Fix it' && vouch start T-1 && vouch run && echo // >> src/price.js");
  expect((await clone.run("status")).stdout).toContain("stale: src/price.js changed since the run");
  await clone.vouch("work", "patch", "0", '{"limit":10}');
  await clone.vouch("work", "cite", "1", '{"field":"limit","ref":"file:spec.md","quote":"Ten at most."}');
  expect((await clone.json("work")).citations).toMatchObject([{ status: "current", quote: "Ten at most." }]);

  expect(clone.sh("vouch run && vouch done -m Fixed")).toContain("T-1 done, verified.");
  expect(await clone.vouch("recheck", "T-1", "--clean")).toContain("holds");
  expect((await home.json("show", "T-1")).handoff).toMatchObject({ by: "dev", verdict: "verified" });
  expect((await clone.json("doctor")).findings[0]).toMatchObject({ state: "ok" });
  expect([clone.has(".git/vouch/ledger.db"), clone.sh("git status --porcelain")]).toEqual([false, " M src/price.js\n"]);
});

test("hooks, the MCP server and the shell are one holder there, under the agent's token", async () => {
  const { url, person, bot, clone } = await open();
  for (const token of [person, bot]) await clone.vouch("connect", url, "--token", token);
  await clone.vouch("add", "Fix it");
  const claude = agent(clone);
  expect(await claude.begin()).toContain("1 task ready");
  const client = new Client({ name: "claude-code", version: "1" });
  const { cwd, env } = claude.place;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
  onTestFinished(() => client.close());
  await client.callTool({ name: "claim_next", arguments: {} });

  expect(await claude.says("It is done.")).toContain("T-1 is unverified");
  expect(await claude.runs("sh check.sh")).toContain("build passed");
  const prompt = { hook_event_name: "UserPromptSubmit", session_id: "one", cwd, prompt: "Don't change anything." };
  expect(clone.exec([CLI, "hook", "claude"], { input: JSON.stringify(prompt) })).toMatchObject({ stderr: "" });
  expect(await claude.writes("src/price.js", "// no\n")).toContain("would change files");
  expect((await claude.place.json("done", "-m", "Fixed")).handoff).toMatchObject({ by: "bot", verdict: "verified" });
  expect((await clone.json("show", "T-1")).creator).toBe("dev");
});

test("a clone belongs to the first ledger that it reaches, until it is moved on purpose", async () => {
  const [first, second] = [await open(), await open()];
  const { clone } = first;
  const at = ({ url, bot }) => clone.with({ VOUCH_URL: url, VOUCH_TOKEN: bot });
  await at(first).vouch("add", "Here");
  expect(clone.read(CONNECTION)).not.toContain(first.bot);
  expectRefusal(await at(second).run("add", "There"), /another ledger/, /--switch/);
  expectRefusal(await at(second).run("connect"), /another ledger/);
  expectRefusal(await clone.run("add", "Nowhere"), /VOUCH_URL is not set/, /--forget/);
  expect((await second.home.json("list")).total).toBe(0);

  await at(second).vouch("connect", "--switch");
  expect((await clone.json("add", "There")).id).toBe("T-1");
  expectRefusal(await clone.with({ VOUCH_URL: first.url }).run("list"), /needs a token/);
  clone.write(CONNECTION, "{");
  expectRefusal(await clone.run("list"), /connection.json cannot be read/);
  await clone.vouch("connect", "--forget");
  expect((await clone.json("list")).total).toBe(0);
});

test("what cannot be reached is an error, and a hook lets the agent go on", async () => {
  const { server, url, bot, clone } = await open();
  expectRefusal(await clone.run("connect", url, "--token", "wrong"), /does not know that token/);
  expectRefusal(await clone.run("connect", "http://vouch.invalid", "--token", bot), /unencrypted/);
  expectRefusal(await clone.run("connect", "https://user:hunter2@vouch.invalid"), /^(?!.*hunter2).*not the URL/);
  expect(clone.has(CONNECTION)).toBe(false);
  await clone.vouch("connect", url, "--token", bot);
  server.child.kill();
  await server.ended;

  expectRefusal(await clone.run("add", "Lost"), /Cannot reach the server/);
  const payload = { hook_event_name: "UserPromptSubmit", session_id: "one", cwd: clone.cwd, prompt: "Go on" };
  expect(clone.exec([CLI, "hook", "claude"], { input: JSON.stringify(payload) })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Cannot reach the server"),
  });
  expect(clone.has(".git/vouch/ledger.db")).toBe(false);
});

test("a write whose reply is lost is sent again, and happens once", async () => {
  const team = makeTeam();
  const server = await serve(team);
  const token = await server.token("bot");
  const mishaps = [
    (outgoing, pass) => pass(() => outgoing.destroy()),
    (outgoing, pass) => pass(() => outgoing.writeHead(502).end("<h1>Bad Gateway</h1>")),
    (outgoing) => outgoing.writeHead(429).end(),
  ];
  const url = await proxyTo(
    server.url,
    (incoming, outgoing, pass) => incoming.url.endsWith("create_task") && mishaps.shift()?.(outgoing, pass),
  );
  const bot = team.member({}, sandbox().with({ VOUCH_URL: url, VOUCH_TOKEN: token }));
  expect((await bot.add("Once")).id).toBe("T-1");
  expect([mishaps.length, await team.dev.list()]).toEqual([0, ["T-1"]]);
});

test("a redirect is not followed, and what is no Vouch server is named so", async () => {
  const asked = [];
  const url = await proxyTo("", (incoming, outgoing) => {
    asked.push(incoming.url);
    return outgoing.writeHead(307, { location: "/elsewhere" }).end();
  });
  const member = makeTeam().member({}, sandbox().with({ VOUCH_URL: url, VOUCH_TOKEN: "secret" }));
  expect((await refused(member.list(), "ledger_unreachable")).message).toContain("status 307");
  expect(asked).toHaveLength(1);
});

onBothDatabases("a clone that holds the ledger", (make) => {
  test("can be connected to its own server, and serve again", async () => {
    const { box } = await make();
    await box.vouch("add", "Kept");
    const { token } = await box.json("token", "create", "dev", "--person");
    const clone = box.with({ VOUCH_URL: "" });
    if (box.env.VOUCH_URL) expect((await box.json("connect")).url).toBe(box.env.VOUCH_URL.split("?")[0]);
    else await clone.vouch("connect", (await serveFrom(box)).url, "--token", token);
    expect((await clone.json("list")).total).toBe(1);
    expect((await serveFrom(clone)).ledger).toBe((await clone.json("whoami")).ledger);
  });
});

test("a run that ends while its server is away is recorded once that is back", async () => {
  const { home, server, url, person, clone } = await open();
  clone.write("check.sh", "touch ../began; until [ -e ../go ]; do sleep 0.1; done; touch ../ended");
  await clone.vouch("connect", url, "--token", person);
  expectRefusal(await clone.run("connect", `${url}/board?space=main`), /page of the board/, new RegExp(`${url}$`));
  clone.sh("vouch add 'Fix it' && vouch start T-1");
  const running = clone.start("run");
  await until(() => clone.has("../began"));
  server.child.kill();
  await server.ended;
  clone.write("../go", "");
  await until(() => clone.has("../ended"));
  // Longer than any other call waits for an absent server.
  await setTimeout(2500);
  await whenServing(home.start("serve", "--json", "--port", new URL(url).port));
  expect((await running.ended).status).toBe(0);
});
