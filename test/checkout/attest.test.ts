import { createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { statSync } from "node:fs";
import { marked } from "marked";
import { expect, test } from "vitest";
import { expectRefusal, PROJECT, started } from "../support/sandbox.ts";

const PUBLIC = "../.config/vouch/signing-key.pub";

async function handedOff(...addFlags) {
  const box = await started(PROJECT, ...addFlags);
  box.write("src/price.js", "export const price = 2;\n");
  await box.vouch("run");
  await box.vouch("done", "-m", "Doubled");
  return box;
}

const keyPair = (type = "ed25519", encoding = {}) =>
  generateKeyPairSync(type, {
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs8", format: "pem", ...encoding },
  });

test("a job with no ledger learns whether its checkout is what was proved", async () => {
  const box = await handedOff();
  box.sh("git commit -qam Double");
  const tree = box.sh("git rev-parse HEAD^{tree}").trim();
  const envelope = JSON.parse(box.sh("vouch attest T-1 | tee proof.jsonl"));

  const payload = Buffer.from(envelope.payload, "base64");
  const signed = Buffer.from(`DSSEv1 28 application/vnd.in-toto+json ${payload.length} ${payload}`);
  expect(
    verify(null, signed, createPublicKey(box.read(PUBLIC)), Buffer.from(envelope.signatures[0].sig, "base64")),
  ).toBe(true);
  expect(JSON.parse(payload)).toMatchObject({
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ digest: { gitTree: tree, sha256: (await box.json("show", "run:1")).inputs.source } }],
    predicateType: "https://in-toto.io/attestation/test-result/v0.1",
    predicate: { result: "PASSED", passedTests: ["build"], configuration: [{ content: btoa("sh check.sh") }] },
  });
  expect(String(payload)).not.toContain(box.home);
  expect(statSync(box.path("../.config/vouch/signing-key.pem")).mode & 0o077).toBe(0);

  box.sh("git add -A && git commit -qm Attest && git clone -q . ../job");
  const job = box.at("../job").with({ VOUCH_URL: "postgres://nobody@/none?host=/nonexistent" });
  job.write("key.pub", box.read(PUBLIC));
  const check = () => job.run("attest", "verify", "proof.jsonl", "--key", "key.pub");
  expect((await check()).status).toBe(0);
  expect(job.has(".git/vouch/ledger.db")).toBe(false);
  for (const [change, path] of [
    ["echo >> src/price.js", "src/price.js"],
    ["touch src/new.js", "src/new.js"],
    ["rm check.sh", "check.sh"],
    ["chmod +x check.sh", "check.sh"],
  ]) {
    job.sh(change);
    expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining(`attested content: ${path}\n`) });
    job.sh("git checkout -q . && git clean -qf src");
  }
});

test("another key, or an altered payload, passes for nothing", async () => {
  const box = await handedOff("--accept", "It is fair");
  const { envelope, statement } = await box.json("attest", "T-1");
  statement.predicate.result = "PASSED";
  box.write("../forged", JSON.stringify({ ...envelope, payload: btoa(JSON.stringify(statement)) }));
  box.write("../true", Buffer.from(`\ufeff${JSON.stringify(envelope, null, 2)}\r\n`, "utf16le"));
  box.write("../other.pub", keyPair().publicKey);
  const check = (file, key) => box.json("attest", "verify", file, "--key", key);
  const unsigned = { passed: false, signed: false, attested: null };
  expect(await check("../forged", PUBLIC)).toMatchObject(unsigned);
  expect(await check("../true", "../other.pub")).toMatchObject(unsigned);
  expect(await check("../true", PUBLIC)).toMatchObject({ passed: false, signed: true, matches: true });
});

test("it is PASSED only while the task is verified, and names the approval that made it so", async () => {
  const box = await handedOff("--accept", "It is fair");
  const attested = async () => (await box.json("attest", "T-1")).statement;
  expect((await box.run("attest", "T-1")).status).toBe(1);
  expect((await attested()).predicate).toMatchObject({ result: "WARNED", warnedTests: ["criterion 1"] });
  await box.vouch("approve", "T-1");
  expect(await attested()).toMatchObject({
    predicate: { result: "PASSED" },
    subject: [{ annotations: { approvals: [{ requirement: "criterion 1", of: "It is fair", by: "dev, own work" }] } }],
  });
  box.write("src/price.js", "a bug\n");
  await box.run("recheck");
  expect((await attested()).predicate).toMatchObject({ result: "FAILED", failedTests: ["build"] });
  await box.vouch("reject", "T-1", "--reason", "It broke");
  expectRefusal(await box.run("attest", "T-1"), /T-1 is todo, so it has no handoff/);
});

test("a pass on later content proves nothing of the handoff's", async () => {
  const box = await started();
  box.write("src/price.js", "export const price = 2;\n");
  await box.vouch("done", "-m", "Not run", "--waive", "No time");
  box.write("src/later.js", "");
  expect((await box.json("recheck")).items).toMatchObject([{ verdict: "verified" }]);
  expect(await box.json("attest", "T-1")).toMatchObject({
    result: "FAILED",
    notices: [{ code: "PASSED_ELSEWHERE", next: "vouch recheck T-1 --clean" }],
  });
  await box.vouch("recheck", "T-1", "--clean");
  expect(await box.json("attest", "T-1")).toMatchObject({ result: "PASSED", notices: [] });
});

test("a recheck of the very same content does", async () => {
  const box = await started();
  await box.vouch("done", "-m", "Not run");
  await box.vouch("recheck");
  expect((await box.json("attest", "T-1")).result).toBe("PASSED");
});

test("keys come from a file or the environment, and what is no key or no attestation is refused", async () => {
  const box = await handedOff();
  const { publicKey, privateKey } = keyPair();
  box.write("../key.pub", publicKey);
  box.write("../key.pem", privateKey.replaceAll("\n", "\r\n"));
  await box.vouch("attest", "T-1", "--key", "../key.pem", "-o", "../a");
  await box.with({ VOUCH_SIGNING_KEY: privateKey }).vouch("attest", "T-1", "-o", "../b");
  for (const file of ["../a", "../b"])
    expect((await box.json("attest", "verify", file, "--key", "../key.pub")).passed).toBe(true);
  expect(box.has(PUBLIC)).toBe(false);

  for (const [pem, why] of [
    [publicKey, /not a private key/],
    [keyPair("ed448").privateKey, /type ed448/],
    [keyPair("ed25519", { cipher: "aes-256-cbc", passphrase: "secret" }).privateKey, /passphrase/],
  ]) {
    box.write("../bad.pem", pem);
    expectRefusal(await box.run("attest", "T-1", "--key", "../bad.pem"), why);
  }
  box.write("../list", "[]");
  expectRefusal(await box.run("attest", "verify", "../list", "--key", "../key.pub"), /not an attestation/);
  expectRefusal(await box.run("attest", "verify", "check.sh", "--key", "../key.pub"), /not JSON/);
  expectRefusal(await box.run("attest", "verify", "../a"), /--key|key/);
});

test("in a pull request's description, people's text stays text", async () => {
  const evil = "<img src=x> [a](http://b) `c` | **d**\n# Forged\n| a | b |\n|---|---|\n\x1b[2J";
  const box = await started(PROJECT, "--accept", evil, "-d", evil);
  await box.vouch("edit", "--title", evil);
  box.write("src/`<b>|.js", "");
  await box.vouch("run");
  expect(await box.vouch("show", "--format", "markdown")).toContain("It is doing and not handed off");
  await box.vouch("done", "-m", evil, "--remaining", evil, "--waive", evil);
  const text = await box.vouch("show", "T-1", "--format", "markdown");
  const tags = marked.parse(text).match(/(?<=<)\w+/g);
  const count = (tag) => tags.filter((one) => one === tag).length;
  expect(["img", "b", "h1", "h2", "table", "td"].map(count)).toEqual([0, 0, 0, 1, 1, 6]);
  expect(text).not.toMatch(/[^\P{Cc}\n]/u);
  expect(text).not.toContain(box.home);
  expectRefusal(await box.run("show", "run:1", "--format", "markdown"), /format does not go with a run/);
});

test("an attestation takes the place of no ledger, key or folder", async () => {
  const box = await handedOff();
  expectRefusal(await box.run("attest", "T-1", "--output", ".git/vouch/ledger.db"), /ledger itself/);
  expectRefusal(await box.run("attest", "T-1", "--output", "../.config/vouch/signing-key.pem"), /holds a key/);
  expectRefusal(await box.run("attest", "T-1", "--output", "src"), /not a file/);
});

test("an attestation goes through a pipe", async () => {
  const box = await handedOff();
  await box.vouch("attest", "T-1");
  expect(box.sh(`vouch attest T-1 -o - | vouch attest verify - --key ${PUBLIC}`)).toContain("is the attested content");
  expectRefusal(box.built.run("attest", "verify", "-", "--key", PUBLIC), /Standard input is not JSON/);
});

test("a cancelled task is told to come back before it is handed off", async () => {
  const box = await started(PROJECT);
  await box.vouch("cancel", "T-1", "--reason", "No need");
  expectRefusal(await box.run("attest", "T-1"), /no handoff/, /vouch start T-1/);
});
