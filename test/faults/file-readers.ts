// What reads other programs' files. It is reached through the built library, so that what it reads goes on to a ledger.

import { ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { VouchError } from "../../src/core/errors/errors.ts";
import { MIB } from "../../src/core/input/limits.ts";
import { BACKLOG, BEADS, GITHUB, SHEET, TASK_MASTER } from "../support/import-samples.ts";
import { ASANA, AZURE, AZURE_TREE, GITHUB_REST, NOTION, TRELLO } from "../support/tracker-samples.ts";

/** The library turns a crash into an error of its own, so only these count as refusals. */
const REFUSALS = ["invalid_input", "too_large", "too_many", "ledger_too_new"];

const PAYLOAD_TYPE = "application/vnd.in-toto+json";

const { publicKey, privateKey } = generateKeyPairSync("ed25519");

const opened = new Map();

async function open(cwd) {
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1", USER: "dev" };
  execFileSync("git", ["init", "-q"], { cwd, env });
  writeFileSync(join(cwd, ".gitignore"), "*\n");
  const { openVouch } = await import(pathToFileURL(join(process.cwd(), "dist/lib/index.js")).href);
  const vouch = openVouch({ cwd, env });
  await vouch.call("init", {});
  return vouch;
}

async function callOn(folder, files, operation, input) {
  if (!opened.has(folder)) opened.set(folder, await open(folder));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  try {
    return await opened.get(folder).call(operation, input);
  } catch (error) {
    if (!REFUSALS.includes(error.code)) throw error.cause ?? error;
    // The built library has a class of its own.
    throw new VouchError(error.code, error.message, error.hint);
  }
}

/** A dry run writes all and rolls back, so each input meets an empty ledger. */
const importFile = (text, folder) => callOn(folder, { given: text }, "import_tasks", { path: "given", dry_run: true });

const importBacklogWith = (path) => (text, folder) =>
  callOn(folder, { ...BACKLOG, [path]: text }, "import_tasks", { path: "backlog", dry_run: true });

const EXPORT = readFileSync(join(process.cwd(), "test/fixtures/format-1/export.jsonl"), "utf8");

/** With a trailer that fits, since any change would otherwise be refused before a row is read. */
function sealed(text) {
  const lines = text
    .toWellFormed()
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const body = `${lines.join("\n")}\n`;
  const tasks = lines.filter((line) => line.startsWith('{"table":"tasks",')).length;
  const sha256 = createHash("sha256").update(body).digest("hex");
  return `${body}${JSON.stringify({ end: "vouch-export", rows: lines.length - 1, tasks, sha256 })}\n`;
}

const STATEMENT = JSON.stringify({
  _type: "https://in-toto.io/Statement/v1",
  subject: [
    {
      name: "T-1",
      digest: { sha256: "ab".repeat(32), gitTree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904" },
      annotations: {
        title: "Round the total",
        verdict: "verified",
        attested_at: "2026-01-01T00:00:00Z",
        approvals: [{ requirement: "tests", of: "A test changed", by: "dev" }],
      },
    },
  ],
  predicateType: "https://in-toto.io/attestation/test-result/v0.1",
  predicate: { result: "PASSED", passedTests: ["tests"] },
});

function signed(statement) {
  const payload = Buffer.from(statement);
  const head = Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `);
  const sig = sign(null, Buffer.concat([head, payload]), privateKey).toString("base64");
  const signatures = [{ keyid: "key", sig }];
  return JSON.stringify({ payloadType: PAYLOAD_TYPE, payload: payload.toString("base64"), signatures });
}

const verify = (text, folder) =>
  callOn(folder, { given: text, key: publicKey.export({ type: "spki", format: "pem" }) }, "verify_attestation", {
    file: "given",
    key: "key",
  });

/** Their own limits are far higher. This shows a reader that backtracks, and is too few rows to pass for a hang. */
const reader = (samples, read) => ({ limit: MIB / 4, samples, read, isFileReader: true });

const pretty = (value) => JSON.stringify(value, null, 2);

const backlogFiles = (pattern) => Object.keys(BACKLOG).flatMap((path) => (pattern.test(path) ? BACKLOG[path] : []));

export const FILE_READERS = {
  "a file of Beads": reader(
    [
      BEADS,
      pretty(
        BEADS.trim()
          .split("\n")
          .map((line) => JSON.parse(line)),
      ),
    ],
    importFile,
  ),
  "a task of Backlog.md": reader(
    backlogFiles(/(shop|draft)-/),
    importBacklogWith("backlog/tasks/shop-7.10 - Totals.md"),
  ),
  "the settings of Backlog.md": reader(backlogFiles(/config/), importBacklogWith("backlog/config.yml")),
  "a file of Task Master": reader(
    [pretty({ tasks: TASK_MASTER }), pretty({ master: { tasks: TASK_MASTER } })],
    importFile,
  ),
  "a list of GitHub's issues": reader(
    [JSON.stringify(GITHUB), pretty(GITHUB), JSON.stringify(GITHUB_REST)],
    importFile,
  ),
  "a board of Trello": reader([JSON.stringify(TRELLO), pretty(TRELLO)], importFile),
  "a spreadsheet": {
    ...reader(
      [SHEET, SHEET.replaceAll(",", ";"), SHEET.replaceAll(",", "\t"), ASANA, AZURE, AZURE_TREE, NOTION],
      importFile,
    ),
    // Three characters make a task.
    limit: MIB / 32,
  },
  "an export": reader([EXPORT], importFile),
  "a sealed export's content": reader([EXPORT.replace(/^\{"end":.*\n/m, "")], (text, folder) =>
    importFile(sealed(text), folder),
  ),
  "an attestation": reader([signed(STATEMENT)], verify),
  "a signed statement": reader([STATEMENT], async (text, folder) => ok((await verify(signed(text), folder)).signed)),
};
