// A row of docs/limits.md is `[what, limit, key of LIMITS or null, trial]`. A trial gets the limit's first figure.

import { createHash } from "node:crypto";
import Sqlite from "better-sqlite3";
import { expect } from "vitest";
import { VouchError } from "../../../src/index.ts";
import { amount } from "../../support/soak.ts";
import { ON_POSTGRES, team } from "../../support/team.ts";

export const MIB = 1 << 20;

const UNITS = {
  KB: 1000,
  K: 1024,
  MiB: MIB,
  GiB: 1024 * MIB,
  minute: 60_000,
  hours: 3_600_000,
  days: 86_400_000,
  years: 366 * 86_400_000,
};

/** The first figure of a limit as the manual words it, in characters, bytes or milliseconds. */
export function figureIn(limit) {
  const [, digits = "", unit] = /(\d[\d,]*)(?: (\w+))?/.exec(limit) ?? [];
  return Number(digits.replaceAll(",", "")) * (UNITS[unit] ?? 1);
}

/** Marks a trial that may take minutes. */
export const slow = (trial) => Object.assign(trial, { options: { timeout: amount(300_000, 3_600_000) } });

export const onPostgres = (trial) => Object.assign(trial, { options: ON_POSTGRES });

export const text = (length) => "x".repeat(length);

export const many = (length, make = (index) => `n${index}`) => Array.from({ length }, (_, index) => make(index));

export async function inTurn(count, act) {
  for (let index = 0; index < count; index++) await act(index);
}

/** A team with T-1, which has no checks. */
export async function withTask(files) {
  const shop = team(files);
  await shop.dev.add("First", { checks: [] });
  return shop;
}

export async function withHeldTask(files) {
  const shop = await withTask(files);
  await shop.dev.start("T-1");
  return shop;
}

function contentOf({ box }) {
  if (!box.has(".git/vouch/ledger.db")) return null;
  const db = new Sqlite(box.path(".git/vouch/ledger.db"), { readonly: true });
  const tables = db.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
  const hashOf = (table) =>
    createHash("sha1")
      .update(JSON.stringify(db.prepare(`select * from "${table}"`).all()))
      .digest("hex");
  try {
    return Object.fromEntries(tables.map((table) => [table, hashOf(table)]));
  } finally {
    db.close();
  }
}

/** The call must be refused in a short message that names the limit, with a hint, and change no row of the ledger. */
export async function refusedWhole(shop, call, limit) {
  const before = contentOf(shop);
  const error = await (async () => call())().then(
    () => "It was accepted.",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(VouchError);
  expect(error.message).toMatch(typeof limit === "number" ? new RegExp(`(?<!\\d)${limit}(?!\\d)`) : limit);
  expect(error.message.length).toBeLessThan(500);
  expect(error.code).not.toBe("internal");
  expect(error.hint).toMatch(/\w/);
  expect(error.hint).not.toMatch(/^The fields are/);
  expect(contentOf(shop)).toEqual(before);
}

/**
 * The trial of a limit on input. Each function makes a call of the size that it is given, and returns the size of what
 * was kept. It is tried far over, one over, and at the limit.
 */
export const onInput =
  (attempts, { open = withTask, named, far = 10 } = {}) =>
  async (limit) => {
    const shop = await open();
    for (const attempt of [attempts].flat()) {
      for (const size of [far * limit, limit + 1]) await refusedWhole(shop, () => attempt(shop, size), named ?? limit);
      expect(await attempt(shop, limit)).toBe(limit);
    }
  };

/** The trial of a limit on output. `shown` makes so much of something, and returns how much was given and whether it was said to be cut. */
export const onOutput =
  (shown, { far = 3 } = {}) =>
  async (limit) => {
    expect(await shown(limit)).toEqual([limit, false]);
    expect(await shown(far * limit)).toEqual([limit, true]);
  };
