import { VouchError } from "../../core/errors/errors.ts";
import { textOf } from "../../core/input/decode.ts";
import { isoTime } from "../../core/input/duration.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import type { Row } from "../../store/store.ts";
import { applyDelta } from "../../util/text/delta.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "./entries.ts";

/** One version of what a note, message, chronicle entry or asset holds. */
export type Content = Pick<Row<"versions">, "body" | "bytes" | "size" | "is_text">;

export interface VersionView {
  version: number;
  by: string;
  at: string;
  bytes: number;
}

export const textContent = (body: string): Content => ({
  body,
  bytes: null,
  size: Buffer.byteLength(body),
  is_text: 1,
});

/** A file's bytes are kept exactly, and also decoded as text where they are text. */
export function fileContent(bytes: Buffer): Content {
  const text = textOf(bytes);
  if (text !== null && bytes.equals(Buffer.from(text))) return textContent(text);
  return { body: text ?? "", bytes: bytes.toString("base64"), size: bytes.length, is_text: text === null ? 0 : 1 };
}

/** Stores the content as the entry's newest version. */
export async function saveContent(
  { db, caller, now }: Context,
  { id, version }: Entry,
  content: Content,
): Promise<void> {
  await db
    .insertInto("versions")
    .values({ entry_id: id, version, author: actorKey(caller), at: now, ...content })
    .execute();
}

export async function contentOf({ db }: Context, entry: Entry, version = entry.version): Promise<Content> {
  const [newest, ...older] = await db
    .selectFrom("versions")
    .select(["body", "bytes", "size", "is_text"])
    .where("entry_id", "=", entry.id)
    .where("version", ">=", version)
    .orderBy("version", "desc")
    .execute();
  if (!newest)
    throw new VouchError("not_found", `${entry.ref} has no version ${version}.`, `Its newest is ${entry.version}.`);
  return older.reduce((after, row) => ({ ...row, body: applyDelta(after.body, JSON.parse(row.body)) }), newest);
}

export async function versionsOf({ db }: Context, entry: Entry): Promise<VersionView[]> {
  const versions = db
    .selectFrom("versions")
    .select(["version", "author", "at", "size"])
    .where("entry_id", "=", entry.id);
  const rows = await versions.orderBy("version").execute();
  return rows.map(({ version, author, at, size }) => ({
    version,
    by: actorName(author),
    at: isoTime(at),
    bytes: size,
  }));
}
