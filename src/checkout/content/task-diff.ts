import { isUtf8 } from "node:buffer";
import { structuredPatch } from "diff";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import { isBinaryKey } from "../../core/secrets/in-files.ts";
import type { SecretMask } from "../../core/secrets/secrets.ts";
import { countFitting } from "../../util/text/text.ts";
import { requireRepository } from "../repository/repository.ts";
import { fetchTask } from "../workspace/fetch-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ContentStore } from "./content-store.ts";
import type { Found, KeptBlobs } from "./kept-file.ts";
import { withoutTags } from "./stand-ins.ts";

export interface FileDiff {
  path: string;
  change: "added" | "removed" | "changed";
  /** The file's old and new git modes, if they differ. */
  modes?: FileChange["modes"];
  /** Hunks in the unified format. */
  lines: string[];
  /** Why there are no lines, if there are none. */
  reason: string | null;
}

export interface TaskDiff {
  task: string;
  /** How many files the task changed. If there are very many, a handoff records only the first of them. */
  total: number;
  complete: boolean;
  items: FileDiff[];
  more: string | null;
}

/** Each reason why a file has no lines. */
export const NO_LINES = {
  same: "its content is the same",
  tooBig: "too big to compare",
  elsewhere: "its content is not on this machine",
  credentials: "it holds credentials",
  secret: "only a secret in it changed",
  erased: "it has been erased",
  erasedBefore: "its earlier version has been erased, but this one is kept",
  binary: "not text",
  rewritten: "rewritten too far to compare",
} as const;

/** Beyond this many changed lines, a minimal diff takes seconds. */
const LONGEST_EDIT = 5000;

/** Diffs a handoff from its stored content, so it works for uncommitted changes and after the branch has moved on. */
export async function diffTask(
  workspace: Workspace,
  input: { task: string; full?: boolean | undefined },
): Promise<Reply<TaskDiff>> {
  const { id, handoff, notices } = await fetchTask(workspace, input.task);
  if (!handoff?.code) {
    const message = handoff ? `${id} was handed off without a checkout.` : `${id} has not been handed off.`;
    throw new VouchError("wrong_status", message, `See where it stands with: vouch show ${id}`);
  }
  const { changes: named, changes_total: total } = handoff.code;
  const { changes } =
    named.length < total ? await workspace.ledger.call("handoff_changes", { task: id }) : { changes: named };
  const store = new ContentStore(requireRepository(workspace.checkout), workspace.env);
  // Each file takes at least a byte of the reply.
  const shown = input.full ? changes : changes.slice(0, LIMITS.replyBytes);
  const blobs = await store.blobs(shown.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));

  const secrets = await workspace.secrets();
  const items: FileDiff[] = [];
  let room = input.full ? Number.POSITIVE_INFINITY : LIMITS.replyBytes;
  let isCut = false;
  for (const change of shown) {
    const file = await compare(change, blobs, secrets);
    room -= Buffer.byteLength(`${file.path} (${file.change}) ${file.reason}`);
    const lines = file.lines.slice(0, countFitting(file.lines, room));
    room -= Buffer.byteLength(lines.join("\n"));
    isCut = room < 0 || lines.length < file.lines.length;
    if (room >= 0) items.push({ ...file, lines });
    if (isCut) break;
  }
  const more = isCut ? `vouch diff ${id} --full` : null;
  return { task: id, total, complete: !isCut && items.length === total, items, more, notices };
}

async function compare(
  { path, before, after, modes, too_big }: FileChange,
  blobs: KeptBlobs,
  secrets: SecretMask,
): Promise<FileDiff> {
  const file = {
    path,
    ...(modes && { modes }),
    change: before === null ? "added" : after === null ? "removed" : "changed",
  } as const;
  const without = (reason: string) => ({ ...file, lines: [], reason });
  if (before === after) return without(NO_LINES.same);
  if (isCredentialFile(path)) return without(NO_LINES.credentials);
  if (too_big) return without(NO_LINES.tooBig);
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
  const options = { context: 3, maxEditLength: before && after ? LONGEST_EDIT : Number.POSITIVE_INFINITY };
  // Read as UTF-8, all invalid bytes would become the same character, and changes between them would not show.
  const encoding = isUtf8(old) && isUtf8(now) ? "utf8" : "latin1";
  // Beside a masked copy, a secret that has not changed would look as if it had.
  const isMasked = sides.some(({ state }) => state === "masked");
  const comparable = (text: string) => (isMasked ? secrets.maskFile(path, withoutTags(text)) : text);
  const texts = [comparable(old.toString(encoding)), comparable(now.toString(encoding))] as const;
  if (isMasked && texts[0] === texts[1]) return without(NO_LINES.secret);
  const patch = structuredPatch("", "", ...texts, "", "", options);
  if (!patch) return without(NO_LINES.rewritten);
  // Whole files are masked, since a hunk may begin inside a key. They are compared unmasked, so that a changed secret shows.
  const [was = [], is = []] = texts.map((text) => text.split("\n").map(secrets.lines(path)));
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const lines = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    let [oldAt, newAt] = [oldStart - 1, newStart - 1];
    const masked = lines.map((line) => {
      if (line.startsWith("\\")) return line;
      if (line.startsWith(" ")) oldAt++;
      return line.charAt(0) + (line.startsWith("-") ? was[oldAt++] : is[newAt++]);
    });
    return [`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`, ...masked];
  });
  return { ...file, lines, reason: null };
}
