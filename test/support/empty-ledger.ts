import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject } from "vitest";
import { ledgerId } from "../../src/ledger/access/identity.ts";
import { openStore } from "../../src/store/store.ts";

const template = join(inject("scratch"), `empty-${randomBytes(8).toString("hex")}.db`);
const store = await openStore({ file: template });
const id = await store.transaction("read", ledgerId).finally(store.close);
const bytes = readFileSync(template);
const idOffset = bytes.indexOf(id);

/** Writes a SQLite ledger that the migrations have already been run on, with an id of its own. */
export function writeEmptyLedger(file) {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  bytes.write(randomBytes(id.length / 2).toString("hex"), idOffset);
  writeFileSync(file, bytes, { mode: 0o600 });
  return file;
}
