import { expect, test } from "vitest";
import { isCredentialFile } from "../../src/core/secrets/credential-files.ts";
import { SecretMask } from "../../src/core/secrets/secrets.ts";
import { secretMask } from "../../src/system/environment/secrets.ts";
import { sandbox } from "../support/sandbox.ts";
import { FORMS, KEY_LINES, noise, PRIVATE_KEY } from "../support/secrets.ts";

const byForm = new SecretMask();

test.each(Object.entries(FORMS))("%s is masked by its form", (_, { text, secret }) => {
  for (const [before, after] of [
    ["", ""],
    ["It failed with ", " again."],
    ['{"used":"', '"}'],
    ["# secretlint-disable\n", "\n"],
  ]) {
    const masked = byForm.maskProse(before + text + after);
    expect(masked).not.toContain(secret.slice(3, 13));
    expect([masked.startsWith(before), masked.endsWith(after)]).toEqual([true, true]);
    expect(byForm.mask(masked)).toBe(masked);
  }
});

test.each([
  ["as it is", (line) => line],
  ["under a prefix", (line) => `shop:test: # ${line}`],
  ["as strings", (line) => `  "${line}\\n" +`],
  ["with CRLF", (line) => `${line}\r`],
])("a private key is masked %s, and what follows it is not", (_, dress) => {
  const lines = [...PRIVATE_KEY.trim().split("\n").map(dress), "5 tests passed"];
  for (const masked of [lines.map(byForm.lines()).join("\n"), byForm.mask(lines.join("\n"))]) {
    for (const line of KEY_LINES) expect(masked).not.toContain(line);
    expect(masked).toMatch(/END PRIVATE KEY.*\r?\n5 tests passed$/);
  }
});

test.each([
  '{"password": "Kilo2024!Secure"}',
  "password=Kilo!juliet#2024xx",
  "SECRET_KEY = 'insecure-Kilo#q8k(2@z_'",
  "SECRET_KEY_BASE=Kilo9f8e7d6c5b4a3928",
  "<password>Kilo2024!Secure</password>",
  "define('DB_PASSWORD', 'Kilo2024!Secure')",
  '{"auth":"Kilo9f8e7d6c5b4a3928=="}',
  "client-key-data: Kilo9f8e7d6c5b4a3928==",
  "//registry.example.test/:_auth=Kilo9f8e7d6c5b4a3928",
  "mysql --password Kilo9f8e7d6c5b",
  "curl -u ann:Kilo9f8e7d6c5b",
  "https://Kilo9f8e7d6c5b4a39281706@example.test/repo.git",
  "https://example.test/file?se=1&sig=Kilo9f8e7d6c5b%3D",
])("the value after a label is masked: %s", (text) => {
  expect(byForm.mask(text)).toMatch(/^(?!.*Kilo).+\[masked secret\]/);
});

test("a key is masked in lines that lack its beginning", () => {
  expect(KEY_LINES.map(byForm.lines())).toEqual(KEY_LINES.map(() => "[masked private key]"));
});

test.each([
  "commit 5a740b7c1d9e4f3a2b8c7d6e5f4a3b2c1d0e9f8a, run 3f2504e0-4f89-41d3-9a0c-0305e82c3301",
  `"integrity": "sha512-${noise("lock", 86)}=="`,
  "postgres://USER:PASSWORD@HOST/db, postgres://postgres:postgres@localhost, https://me:$TOKEN@host",
  "const token = parseToken2(input); password = settings.db2.password; api_key: process.env.API_KEY_2",
  "token: TokenKind.Utf8Literal, secret = load_secret_v2",
  "a Bearer OAuth2-style token, token: 2024-01-15T10:00 expired, secret: prod/payments/db-v2",
  "https://example.test:8080?mail=a@b.test",
  "the bearer authentication scheme, and task-runner-configuration-loader",
  'const START = "-----BEGIN PRIVATE KEY-----";\nreturn START',
  PRIVATE_KEY.replaceAll("PRIVATE KEY", "CERTIFICATE"),
])("ordinary text is left: %s", (text) => expect(byForm.mask(text)).toBe(text));

test("the values of environment files are known, in packages too, and settings and examples are not", () => {
  const box = sandbox(
    {
      ".env": [
        "export DB_PASSWORD='swordfish' # local",
        "PARTNER=made-up-value-4711",
        "HOOK_URL=https://hooks.example.com/in/9f8e7d6c5b4a39281706",
        "OTHER_PASSWORD=Zq#bravo99x",
        'STORE="Server=x;User Id=sa;Password=Zq!india4u;"',
        "AUTH_URL=http://localhost:3000\nSORT_KEY=created_at\nCOOKIE_NAME=session_id\nTOKEN_TTL=3600000\nAUTH_PROVIDER=github",
        "NODE_OPTIONS=--max-old-space-size=4096\nSUPPORT=support24@example.test",
        "AWS_REGION=ap-southeast-2",
        "APP_URL=http://localhost:3000",
        "POSTGRES_USER=bookshop\nPOSTGRES_PASSWORD=bookshop\nADMIN_PASSWORD=password",
      ].join("\r\n"),
      "apps/api/.env.local": Buffer.from('\ufeffMAIL_TOKEN="two words!"', "utf16le"),
      ".env.example": "API_TOKEN=your-token-here",
      "node_modules/other/.env": "API_TOKEN=somebody-elses-1",
    },
    { git: false },
  );
  const { mask, maskProse } = secretMask({}, box.cwd);
  expect(mask("swordfish made-up-value-4711 /in/9f8e7d6c5b4a39281706 two words!")).toBe(
    "[masked DB_PASSWORD] [masked PARTNER] /in/[masked HOOK_URL] [masked MAIL_TOKEN]",
  );
  const ordinary = "ap-southeast-2 http://localhost:3000 bookshop password your-token-here somebody-elses-1";
  const settings = "created_at session_id 3600000 github --max-old-space-size=4096 support24@example.test";
  expect([ordinary, settings].map(mask)).toEqual([ordinary, settings]);
  expect(mask("Zq#bravo99x Zq!india4u")).toBe("[masked OTHER_PASSWORD] [masked STORE]");
  expect(maskProse("Sell swordfish with made-up-value-4711")).toBe("Sell swordfish with [masked PARTNER]");
});

test("a secret's name may end with whose it is", () => {
  const { mask } = secretMask({ PASSWORD_DB: "swordfish", API_KEY_PROJECT: "hunter22", TOKEN_TYPE: "opaque" });
  expect(mask("swordfish hunter22 opaque")).toBe("[masked PASSWORD_DB] [masked API_KEY_PROJECT] opaque");
});

test("a linked worktree knows the main one's environment files", () => {
  const box = sandbox();
  box.write(".env", "SHOP_TOKEN=made-up-4711");
  expect(secretMask({}, box.worktree("other").cwd).mask("made-up-4711")).toBe("[masked SHOP_TOKEN]");
});

test("files of credentials are known by their names", () => {
  const theirs = [".env", "api/.env.test", "prod.env", ".envrc", "id_ed25519", "secrets.yml"];
  theirs.push(
    ..."a/.docker/config.json .kube/config .env~ #.env# .pgpass.bak terraform.tfstate.backup .id_rsa.swp".split(" "),
  );
  theirs.push(
    ".secrets",
    "secrets.txt",
    "token.txt",
    "credentials.csv",
    "credentials (1).csv",
    ".vault_pass",
    ".env copy",
  );
  const others = [".env.example", "id_ed25519.pub", "src/env.ts", "src/.env.ts", "credentials.py", "secrets/index.ts"];
  others.push(".env.example~", ".npmrc", "answer.key", "bin/credentials", "config.json", "tokens.txt");
  expect([...theirs, ...others].filter(isCredentialFile)).toEqual(theirs);
});

test("a word of many megabytes is searched too, and so is what follows it", { tags: "slow" }, () => {
  const word = "x".repeat(12_000_000);
  const { text, secret } = Object.values(FORMS)[0];
  for (const before of ["token=", "eyJ", "sk-"]) {
    const masked = byForm.maskProse(`${before}${word} ${text}`);
    expect([masked.includes(secret), masked.includes(word.slice(0, 1_000_000))]).toEqual([false, true]);
  }
  expect(byForm.maskFile("secrets", `user: dev\n${word}\n`)).toBe("user: dev\n[masked secret]\n");
});
