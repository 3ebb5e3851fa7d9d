import { createHash } from "node:crypto";
import { DAY } from "../../core/input/duration.ts";

/** The digest is short, since every outline holds two. It need only tell the records of one backlog apart. */
export const digestOf = (...parts: (string | number | null)[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest().toString("base64url", 0, 9);

/** Digests a text, ignoring case and spacing. */
export const wordingDigest = (title: string): string => digestOf(title.normalize().toLowerCase().replace(/\s+/g, " "));

/** `names` are a record's id, or else the digests of its words. The day of creation counts too, since trackers reuse ids. */
export const recordKeyOf = (created_at: number | null, ...names: string[]): string =>
  digestOf(created_at && Math.floor(created_at / DAY), ...names);
