import { createHash } from "node:crypto";

/** Short, since every outline holds two. It need only tell apart the records of one backlog. */
export const digestOf = (...parts: (string | number | null)[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest().toString("base64url", 0, 9);

/** Without case and spacing. */
export const wordingDigest = (title: string): string => digestOf(title.normalize().toLowerCase().replace(/\s+/g, " "));
