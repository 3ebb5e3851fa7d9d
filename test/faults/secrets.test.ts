/** @module-tag slow */
// Plants dummy secrets by every route, and looks for them in every file, reply, export and request.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answering, DOCS, reviewing } from "../doc-review/project.ts";
import { atWork } from "../support/agents.ts";
import { PRICE_TEST, PRICED } from "../support/branches.ts";
import { scriptedApi } from "../support/model.ts";
import { sandbox } from "../support/sandbox.ts";
import { FORMS, KEY_LINES, noise, PRIVATE_KEY } from "../support/secrets.ts";
import { proxyTo, serve } from "../support/server.ts";
import { codesOf, refused, team } from "../support/team.ts";

/** These have no form, and are known only by where they are kept. */
const [IN_VARIABLE, IN_IGNORED, IN_UNTRACKED] = ["variable", "ignored", "untracked"].map((seed) => noise(seed, 14));

const PLANTED = [...Object.values(FORMS).map(({ text }) => text), IN_VARIABLE, IN_IGNORED, IN_UNTRACKED];
const TEXT = `${PLANTED.join("\n")}\n${PRIVATE_KEY}`;
const SECRETS = [...Object.values(FORMS).map(({ secret }) => secret), ...PLANTED.slice(-3), ...KEY_LINES];

/** A search index stores words in lower case, and a cut may leave only a part. */
const secretsIn = (text) => SECRETS.filter((secret) => text.toLowerCase().includes(secret.slice(3, 13).toLowerCase()));

function expectNone(texts) {
  const found = Object.entries(texts).map(([place, text]) => [place, secretsIn(text)]);
  expect(found.filter(([, secrets]) => secrets.length > 0)).toEqual([]);
}

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const files = paths.filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, "latin1")]));
}

function keepSecrets(box) {
  box.write(".env", `SHOP_PARTNER=${IN_IGNORED}\n`);
  box.write("api/.env.local", `MAIL_PASSWORD="${IN_UNTRACKED}"\n`);
  box.write("../planted.txt", TEXT);
  return box.with({ SHOP_TOKEN: IN_VARIABLE });
}

/** Does a whole task with secrets in everything, and returns all that was printed. */
async function leakyTask(box) {
  const printed = {};
  const vouch = async (...args) => {
    const { status, stdout, stderr } = await box.run(...args);
    expect([args[0], status === 2 && stderr]).toEqual([args[0], false]);
    printed[`${Object.keys(printed).length}: ${args[0]}`] = stdout + stderr;
    return stdout;
  };
  await vouch("add", `Rotate ${FORMS["a GitHub token"].text}`, "--description", TEXT);
  await vouch("start", "T-1");
  box.write("deploy/id_ecdsa", PRIVATE_KEY);
  box.write("src/keys.js", `export const keys = \`\n${TEXT}\`;\n// eslint-disable-line ${IN_IGNORED}\n`);
  const leaks = `console.log(fs.readFileSync("../planted.txt", "utf8"));\ntest("knows ${FORMS["an npm token"].text}", () => {});`;
  const altered = PRICE_TEST.replace("assert.equal(price, 1);", `assert.ok(price + \`\n${TEXT}\`);`);
  box.write("test/price.test.js", `import fs from "node:fs";\n${altered}${leaks}\n`);
  expect(await vouch("run")).toMatch(/needs-review[\s\S]*\[masked/);
  await vouch("note", TEXT, "--kind", "fact");
  await vouch("say", TEXT, "--ref", FORMS["a Slack webhook"].text);
  await vouch("work", "T-1", "patch", "0", JSON.stringify({ key: IN_IGNORED, client_id: IN_VARIABLE }));
  printed.refusal = (await box.run(FORMS["a GitHub token"].text)).stderr;
  await vouch("asset", "put", "planted.txt", "--file", box.path("../planted.txt"));
  await vouch("done", "-m", TEXT, "--not-checked", FORMS["a Stripe key"].text);
  for (const format of ["text", "markdown", "sarif"]) await vouch("check", "--format", format);
  for (const id of ["T-1", "run:1", "note:1", "msg:1", "asset:1", "file:src/keys.js"])
    await vouch("show", id, "--json");
  expect(await vouch("diff", "T-1", "--full")).toContain("+export const keys");
  await vouch("review", "change", "T-1");
  box.write("../tasks.csv", `title,description\nImported,"${TEXT}"\n`);
  await vouch("import", "../tasks.csv");
  await vouch("export");
  await vouch("export", "--format", "csv");
  await vouch("export", "--format", "markdown", "--output", "../out/tasks");
  await vouch("backup", "../out/backup");
  return printed;
}

async function shopWithModel() {
  const model = await scriptedApi(['{"findings": []}']);
  const files = { ...PRICED, ".gitignore": ".env\n", "vouch.toml": PRICED["vouch.toml"] + model.profile() };
  return { model, ...team(files) };
}

function keptBy(box) {
  const objects = box.sh("git --git-dir=.git/vouch/content cat-file --batch-all-objects --batch");
  return { ...filesIn(box.path(".git/vouch")), ...filesIn(box.path("../out")), objects };
}

test("no secret of a task reaches a file, a reply, an export or a model", async () => {
  const { box, model } = await shopWithModel();
  const printed = await leakyTask(keepSecrets(box));
  expect(model.requests[0].prompt).toContain("[masked SHOP_PARTNER]");
  expectNone({ ...printed, ...keptBy(box), model: JSON.stringify(model.requests) });
  expect(secretsIn(TEXT)).toEqual(SECRETS);
});

test("none is sent to a server", async () => {
  const [{ box }, server] = [await shopWithModel(), await serve(team())];
  let sent = "";
  const url = await proxyTo(server.url, (request) => void request.on("data", (chunk) => (sent += chunk)));
  const token = await server.token("dev", { person: true });
  const printed = await leakyTask(keepSecrets(box).with({ VOUCH_URL: url, VOUCH_TOKEN: token }));
  expect(sent).toContain("[masked SHOP_PARTNER]");
  expectNone({ ...printed, ...keptBy(box), sent, log: JSON.stringify(server.log) });
});

test("a server masks what a program without a checkout sends, and says so", async () => {
  const host = team();
  const server = await serve(host);
  const agent = server.overHttp(await server.token("agent-1"));
  const body = Object.values(FORMS).map(({ text }) => text);
  expect(codesOf(await agent.say(body.join("\n")))).toContain("SECRET_MASKED");
  expect(codesOf(await agent.say("See src/a-b.ts:12."))).not.toContain("SECRET_MASKED");
  expectNone(filesIn(host.box.path(".git/vouch")));
});

test("hooks keep none of a command or its output", async () => {
  const box = keepSecrets(sandbox({ ".gitignore": ".env\n", "check.sh": "cat ../planted.txt\n" }));
  const { worker } = await atWork(box, "claude", { checks: ["smoke"] });
  await worker.runs(`sh check.sh ${FORMS["a Slack token"].text} ${IN_IGNORED}`);
  const kept = filesIn(box.path(".git/vouch"));
  expect(Object.values(kept).join()).toContain("[masked MAIL_PASSWORD]");
  expectNone(kept);
});

test("a reviewed document's secrets reach neither the model nor the records, and it is not edited", async () => {
  const leaky = { ...DOCS, "docs/a.md": `${DOCS["docs/a.md"]}\n${FORMS["a Google key"].text}\n\n${PRIVATE_KEY}` };
  const { model, sweep, box } = await reviewing(answering, leaky);
  expect(await sweep()).toMatchObject({ complete: true });
  expectNone({ ...filesIn(box.path(".vouch")), model: JSON.stringify(model.requests) });
  expect((await box.run("review", "run", "revise", "docs/a.md", "--assess")).stderr).toMatch(
    /docs\/a.md has a secret on line \d/,
  );
});

test("a file of credentials is no source, and a file that would be written back masked is refused", async () => {
  const { box, dev } = team();
  keepSecrets(box);
  await dev.add("Write it up", { checks: [] });
  await dev.start("T-1");
  await refused(dev.show("file:api/.env.local"), "not_found");
  for (const args of [
    ["note", `@${box.path(".env")}`],
    ["asset", "put", "a.txt", "--file", box.path(".env")],
  ])
    expect((await box.run(...args)).stderr).toContain("holds credentials");
  box.write("out.json", JSON.stringify({ partner: IN_IGNORED }));
  await refused(dev.call("artifact_edit", { task: "T-1", revision: 0, edits: [], file: "out.json" }), "invalid_input");
  expect(box.read("out.json")).toContain(IN_IGNORED);
});

test("a value in an environment file hides no failure", async () => {
  const { box, dev } = team({
    ".gitignore": ".env\n",
    "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n',
    "check.sh": "printf 'TAP version 13\\nok 1 - first\\nnot ok 2 - second\\n1..2\\n'\n",
  });
  box.write(".env", 'A_TOKEN="not ok 2"\n');
  await dev.add("Fix it");
  await dev.start("T-1");
  expect((await dev.run()).runs[0]).toMatchObject({ outcome: "failed", tests: { failed: 1 } });
});
