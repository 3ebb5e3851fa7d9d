import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { cleanRecheck, diffOf, handOff, keptBytes, STORE } from "../support/kept-content.ts";
import { PROJECT, sandbox, started } from "../support/sandbox.ts";
import { FORMS, KEY_LINES, noise, PRIVATE_KEY } from "../support/secrets.ts";
import { NODE } from "../support/shops.ts";

const JWT = FORMS["a JSON web token"];
const NEEDS_ENV = { ...PROJECT, "check.sh": "grep -q = .env\n" };

test("credentials count by their hash, and are neither kept nor quoted, tracked or not", async () => {
  const box = await started({ ...NEEDS_ENV, "deploy/prod.env": "A=committed-words\n" });
  box.sh("echo A=first-words > .env && echo A=changed-words > deploy/prod.env");
  await box.vouch("run");
  box.write(".env", "A=second-words\n");
  expect((await box.json("status")).verdict).toBe("unverified");
  await box.vouch("run");
  const { code } = (await box.json("done", "-m", "Did it")).handoff;
  expect(box.sh("git add -A && git write-tree && git reset -q").trim()).toBe(code.tree);
  expect(await diffOf(box)).toEqual({ ".env": "it holds credentials", "deploy/prod.env": "it holds credentials" });
  expect(keptBytes(box)).not.toContain("-words");
  expect((await box.json("doctor")).findings.find(({ area }) => area === "content").state).toBe("ok");
});

test("a file that only may hold credentials is shown, and nothing but its secrets is withheld", async () => {
  const box = await started({ ...NODE, "test/fixtures/answer.key": "3\n" });
  const der = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "der" });
  const shown = {
    "test/fixtures/answer.key": "2\n",
    "bin/credentials": "#!/bin/sh\nexec sha256sum ./list\n",
  };
  box.write("tls/cert.pem", `-----BEGIN CERTIFICATE-----\n${noise("public", 64)}\n-----END CERTIFICATE-----\n`);
  const withheld = {
    ".npmrc": "node-options=--no-warnings\r\n//a.test/:_authToken=zebra\r\n_auth = zebra one\r\n;_password='zebra'\r\n",
    "auth.json": '{\n"github-oauth": {\n"a.test": "zebra4711"},\n"password": "zebra"}\n',
    "config/master.key": "zebra0123456789abcdef\n",
    credentials: "ann:zebra\n",
    "raw.key": "zebra\x01\nzebra",
    "tls/a.pem": PRIVATE_KEY,
    "tls/signing": der,
    ".kube/config": "zebra\n",
  };
  for (const [path, text] of Object.entries({ ...shown, ...withheld })) box.write(path, text);
  box.sh("sed -i.bak 's/cents + cents/cents - cents/' src/price.js");
  const run = await box.run("run");
  expect(run.stdout).toContain("node-options=--no-warnings");
  await box.vouch("done", "-m", "Did it");
  expect((await cleanRecheck(box)).outcome).toBe("holds");
  const withFiles = await diffOf(box);
  box.sh("git clean -fdq");
  for (const diff of [withFiles, await diffOf(box)]) {
    for (const [path, text] of Object.entries(shown)) expect(diff[path]).toContain(text.trim().replace(/^/gm, "+"));
    expect(diff[".npmrc"]).toContain("+node-options=--no-warnings\r\n+//a.test/:_authToken=[masked secret]");
    expect(JSON.stringify(diff)).not.toContain("zebra");
  }
  await box.vouch("tidy");
  const all = keptBytes(box) + (await box.vouch("export")) + JSON.stringify(withFiles);
  expect(all).toContain(noise("public", 64));
  expect(["zebra", der.toString("base64"), ...KEY_LINES].filter((one) => all.includes(one))).toEqual([]);
});

test("a clean recheck has the checkout's credentials, and without them blames no task", async () => {
  const box = sandbox(NEEDS_ENV);
  await handOff(box, "echo A=first > .env");
  expect((await cleanRecheck(box)).outcome).toBe("holds");
  box.write(".env", "A=rotated\n");
  expect((await cleanRecheck(box)).outcome).toBe("holds");
  box.sh("rm .env");
  expect(await cleanRecheck(box)).toMatchObject({
    outcome: "unavailable",
    verdict: "verified",
    reason: expect.stringContaining(".env"),
  });
});

test("a run on the starting content has the checkout's credentials", async () => {
  const { "test/price.test.js": old, ...files } = NODE;
  const box = await started(files);
  box.write(".env", "A=b\n");
  const imports = old.split("\n").slice(0, 3).join("\n");
  box.write("test/env.test.js", `${imports}\ntest("has settings", () => assert.ok(existsSync(".env")));\n`);
  expect((await box.run("run", "--against-start")).stdout).toContain("pass on the starting content too");
});

test("no uncommitted secret of any form or encoding is kept, and the diff stays readable", async () => {
  const box = await started();
  const value = noise("own", 24);
  box.write(".env", `SHOP=${value}\n`);
  const forms = Object.values(FORMS);
  box.write("src/notes.txt", `first\n${forms.map(({ text }) => text).join("\n")}\n${PRIVATE_KEY}uses ${value}\nlast\n`);
  box.write("src/wide.txt", Buffer.from(`\ufeff${JWT.text}\r\n`, "utf16le"));
  box.write("src/data.bin", Buffer.from(`\0\xff ${JWT.text} \0`, "latin1"));
  await box.vouch("run");
  await box.vouch("done", "-m", "Did it");
  expect((await cleanRecheck(box)).outcome).toBe("holds");
  const withFile = (await diffOf(box))["src/notes.txt"];
  box.sh("git clean -fq");
  const withoutFile = (await diffOf(box))["src/notes.txt"];
  for (const shown of [withFile, withoutFile]) expect(shown).toMatch(/^\+first\n.*\+uses \[masked SHOP\]\n\+last$/s);
  const all = keptBytes(box).replaceAll("\0", "") + withFile + withoutFile;
  expect([...forms.map(({ secret }) => secret), ...KEY_LINES, value].filter((one) => all.includes(one))).toEqual([]);
});

const tokenTest = (token, more = "") => `import assert from "node:assert/strict";
import test from "node:test";
${more}
test("has three parts", () => {
  assert.equal("${token}".split(".").length, 3);
});
`;

test.each([
  ["extended", "test/token.test.js", JWT.text, "verified"],
  ["extended and renamed", "test/jwt.test.js", JWT.text, "verified"],
  ["given another token", "test/token.test.js", `${JWT.text}x`, "needs-review"],
])("a test with a dummy token that was uncommitted at the start is %s", async (_, path, token, verdict) => {
  const box = sandbox({ ...NODE, "src/price.js": NODE["src/price.js"].replace("cents + cents", "cents - cents") });
  box.write("test/token.test.js", tokenTest(JWT.text));
  box.write("../next.js", tokenTest(token, 'test("counts", () => assert.equal([1].length, 1));\n'));
  expect((await handOff(box, `rm test/token.test.js && mv ../next.js ${path}`)).verdict).toBe(verdict);
  expect(keptBytes(box)).not.toContain(JWT.secret);
  if (path === "test/token.test.js") expect((await diffOf(box))[path]).not.toMatch(/^-/m);
});

test("what the first release copied goes at the next handoff", async () => {
  const box = sandbox();
  box.write(".env", "A=old-words\n");
  box.write("src/login.txt", `${JWT.text}\n`);
  await handOff(box, "echo more >> src/login.txt");
  box.sh(`git --git-dir=${STORE} hash-object -w .env src/login.txt && rm -r ${STORE}/filtered ${STORE}/refs/replace`);
  box.sh("git clean -fq");
  expect(await box.json("doctor")).toMatchObject({ ok: false });
  await handOff(box, "echo // >> src/price.js");
  expect(keptBytes(box)).toContain("[masked JSON web token");
  expect(keptBytes(box)).not.toMatch(new RegExp(`old-words|${JWT.secret}`));
});
