import { isUtf8 } from "node:buffer";
import { ERASED_FILE } from "../../core/export/file-erasure.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { FileDiff } from "../../core/measurement/file-diff.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import { isBinaryKey } from "../../core/secrets/in-files.ts";
import type { SecretMask } from "../../core/secrets/secrets.ts";
import { ContentStore } from "../content/content-store.ts";
import type { Found, KeptBlobs } from "../content/kept-file.ts";
import { withoutTags } from "../content/stand-ins.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hunksBetween, splitLines, unified } from "./hunks.ts";

/** Each reason why a file has no lines. */
export const NO_LINES = {
  same: "its content is the same",
  tooBig: "too big to compare",
  elsewhere: "its content is not on this machine",
  credentials: "it holds credentials",
  secret: "only a secret in it changed",
  erased: ERASED_FILE,
  erasedBefore: "its earlier version has been erased, but this one is kept",
  binary: "not text",
} as const;

/** Compares the kept versions of each file in turn, so that a caller who has seen enough can stop. */
export async function* compareFiles(workspace: Workspace, changes: readonly FileChange[]): AsyncGenerator<FileDiff> {
  const repository = workspace.checkout?.repository;
  const store = repository && new ContentStore(repository, workspace.env);
  const blobs = await store?.blobs(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  const secrets = await workspace.secrets();
  for (const change of changes) yield await compare(change, blobs, secrets);
}

async function compare(
  { path, before, after, modes, mode, too_big }: FileChange,
  blobs: KeptBlobs | undefined,
  secrets: SecretMask,
): Promise<FileDiff> {
  const file = {
    path,
    ...(modes && { modes }),
    ...(mode && { mode }),
    change: before === null ? "added" : after === null ? "removed" : "changed",
  } as const;
  const without = (reason: string) => ({ ...file, lines: [], reason });
  if (before === after) return without(NO_LINES.same);
  if (isCredentialFile(path)) return without(NO_LINES.credentials);
  if (too_big) return without(NO_LINES.tooBig);
  if (!blobs) return without(NO_LINES.elsewhere);
  if (blobs.isErased(after ?? before ?? "")) return without(NO_LINES.erased);
  if (before !== null && blobs.isErased(before)) return without(NO_LINES.erasedBefore);
  const sides: Found[] = [];
  for (const id of [before, after]) {
    if (id !== null && (await blobs.size(id, path)) > LIMITS.comparedFileBytes) return without(NO_LINES.tooBig);
    sides.push(id === null ? { state: "exact", bytes: Buffer.alloc(0) } : await blobs.find(id, path));
  }
  if (sides.some(({ state }) => state === "lost")) return without(NO_LINES.elsewhere);
  const [old, now] = sides.map(({ bytes }) => bytes) as [Buffer, Buffer];
  const isBinary = (bytes: Buffer) =>
    bytes.includes(0) || isBinaryKey(path, bytes.toString(isUtf8(bytes) ? "utf8" : "latin1"));
  if (isBinary(old) || isBinary(now)) return without(NO_LINES.binary);
  // Read as UTF-8, all invalid bytes would become the same character, and changes between them would not show.
  const encoding = isUtf8(old) && isUtf8(now) ? "utf8" : "latin1";
  // Beside a masked copy, a secret that has not changed would look as if it had.
  const isMasked = sides.some(({ state }) => state === "masked");
  const comparable = (text: string) => (isMasked ? secrets.maskFile(path, withoutTags(text)) : text);
  const texts = [comparable(old.toString(encoding)), comparable(now.toString(encoding))] as const;
  if (isMasked && texts[0] === texts[1]) return without(NO_LINES.secret);
  // Whole files are masked, since a hunk may begin inside a key. They are compared unmasked, so that a changed secret shows.
  const [was, is] = [splitLines(texts[0]), splitLines(texts[1])];
  const masked = (lines: readonly string[]) => {
    const mask = secrets.lines(path);
    return lines.map((line) => (line.endsWith("\n") ? `${mask(line.slice(0, -1))}\n` : mask(line)));
  };
  return { ...file, lines: unified(hunksBetween(was, is), masked(was), masked(is)), reason: null };
}
