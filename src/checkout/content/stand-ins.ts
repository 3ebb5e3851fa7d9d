// What is kept in place of a file whose own bytes must not be. Trees still name the real file, so it counts by its hash.

import { isUtf8 } from "node:buffer";
import { textOf } from "../../core/input/decode.ts";
import type { SecretMask } from "../../core/secrets/secrets.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { blobId } from "../snapshot/blob.ts";

export const ERASED = Buffer.from("[erased]\n");

/** Says that an object was lost to damage, which has been mended as far as it can be. */
export const LOST = Buffer.from("[lost]\n");

export const [ERASED_ID, LOST_ID] = [ERASED, LOST].map(blobId) as [string, string];

const HOLE = /\[masked [^\]\n]+\]/g;
const TAGGED_HOLE = /(\[masked [^\]\n]+) #([0-9a-f]{4})\]/g;

/** It tells one file's secrets apart, and is too short to give one away. */
const tagOf = (id: string, secret: string) => sha256(`${id} ${secret}`).slice(0, 4);

function decoded(bytes: Buffer): { text: string; encoding: BufferEncoding } {
  if (isUtf8(bytes)) return { text: bytes.toString(), encoding: "utf8" };
  const text = textOf(bytes);
  return text === null ? { text: bytes.toString("latin1"), encoding: "latin1" } : { text, encoding: "utf8" };
}

/** What each hole in `masked` stands for. */
function secretsBehind(masked: string, text: string): string[] {
  const [first = "", ...rest] = masked.split(HOLE);
  let at = first.length;
  return rest.map((after, index) => {
    const end = index === rest.length - 1 ? text.length - after.length : text.indexOf(after, at + 1);
    const secret = text.slice(at, end);
    at = end + after.length;
    return secret;
  });
}

type Version = Record<"id" | "path", string>;

/** The masked copy of a file, or null if it holds no secret. */
export function maskedCopy({ id, path }: Version, bytes: Buffer, filter: SecretMask): Buffer | null {
  const { text, encoding } = decoded(bytes);
  const masked = filter.maskFile(path, text);
  if (masked === text) return null;
  const secrets = secretsBehind(masked, text).values();
  const tagged = masked.replace(HOLE, (hole) => {
    const { value: secret = "" } = secrets.next();
    return secret === hole ? hole : `${hole.slice(0, -1)} #${tagOf(id, secret)}]`;
  });
  return Buffer.from(tagged, encoding);
}

/** Puts back into a masked copy those of its secrets that later versions of the file still have. */
export function withSecretsOf(
  later: readonly Buffer[],
  { id, path }: Version,
  copy: Buffer,
  filter: SecretMask,
): Buffer {
  const secrets = later.map(decoded).flatMap(({ text }) => secretsBehind(filter.maskFile(path, text), text));
  const byTag = new Map(secrets.map((secret) => [tagOf(id, secret), secret]));
  const { text, encoding } = decoded(copy);
  return Buffer.from(
    text.replace(TAGGED_HOLE, (hole, _, tag: string) => byTag.get(tag) ?? hole),
    encoding,
  );
}

export const withoutTags = (text: string): string => text.replace(TAGGED_HOLE, "$1]");
