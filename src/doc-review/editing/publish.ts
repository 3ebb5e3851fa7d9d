import { rmSync } from "node:fs";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { VouchError } from "../../core/errors/errors.ts";
import { fingerprint, sha256 } from "../../util/hash/hash.ts";
import { shellWord } from "../../util/text/text.ts";
import type { Unjudged } from "../criteria/selection.ts";
import { callersPath, type Layout, stateFolder } from "../documents/layout.ts";
import { KEY_LENGTH } from "../review-runs/amend-run.ts";
import { lockRun } from "../review-runs/lock-run.ts";
import { commandFor, jsonText, type RunFolder, readJsonInRun } from "../review-runs/run-folder.ts";
import type { Companions } from "./companions.ts";
import type { Editor } from "./editor.ts";
import { bytesAt, replaceFile, savedLike } from "./original-file.ts";
import { Proposals } from "./proposals.ts";
import { type Brief, isBriefKept } from "./subject.ts";
import { Halt, type Step } from "./workflow-report.ts";

export const [FINAL, DIFF, MANIFEST] = ["artifact/final.md", "artifact/final.diff", "artifact/publication.json"];

/** This file is written before the note, and removed once the note's companions are written. After a kill, it says what is left to write. */
const OUTBOX = "outbox.json";

export interface Outbox {
  final_sha256: string;
  companions: Companions;
  steps: Step[];
  /** An outbox of an earlier release has neither. */
  unjudged?: Unjudged[];
  has_gaps?: boolean;
}

interface Manifest {
  note: string;
  /** The hash of the file's bytes. */
  original_sha256: string;
  final_sha256: string;
  diff_sha256: string;
  /** The hash of all else that the operator's decision rests on. */
  context_sha256: string;
}

export const diffOf = (path: string, before: string, after: string): string =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context: 3 }).replace(
    /^=+\n/,
    "",
  );

/** Why a text that was made from this original may no longer take its place, or undefined if it may. */
export function conflictOf(
  layout: Layout,
  { note, original_sha256 }: Pick<Manifest, "note" | "original_sha256">,
  brief: Brief | null,
): string | undefined {
  if (sha256(bytesAt(join(layout.root, note)) ?? "") !== original_sha256)
    return `${note} has changed since this run read it`;
  return isBriefKept(layout, brief) ? undefined : `its brief, ${brief?.path}, has changed since this run read it`;
}

/** Halts with the command that does the work again on the present files. */
export function conflictHalt(
  { fileCache: { layout }, subject: { folder }, record }: Editor,
  what: string,
  file: string,
): Halt {
  const fixed = [
    ...(record.purpose === undefined ? [] : [` --purpose ${shellWord(record.purpose)}`]),
    ...(record.defend ?? []).map((claim) => ` --defend ${shellWord(claim)}`),
  ];
  const plan =
    record.plan === "assess"
      ? ` --assess${fixed.join("")}`
      : record.plan
        ? ` --plan ${shellWord(callersPath(layout, `${folder.path}/plan.yaml`))}`
        : "";
  const direction = record.direction === undefined ? "" : ` --direction ${shellWord(record.direction)}`;
  const command = commandFor(layout, folder) + direction + (isBriefKept(layout, record.brief) ? plan : " --new-brief");
  return new Halt("conflict", { what, file: `${folder.path}/${file}`, command });
}

/** Refuses the approval of a manifest that could not be published. */
export function checkManifest(layout: Layout, folder: RunFolder, brief: Brief | null, text: string): void {
  const conflict = conflictOf(layout, JSON.parse(text) as Manifest, brief);
  if (conflict)
    throw new VouchError(
      "conflict",
      `Nothing is published, since ${conflict}.`,
      `The proposed text stays in ${folder.path}/${FINAL}.`,
    );
}

/** Has the operator approve exactly this text, and then puts it in the note's place. `context` is what led to it. */
export async function publish(
  editor: Editor,
  text: string,
  context: object,
  companions: Companions = {},
): Promise<void> {
  const { subject, record, fileCache } = editor;
  const [{ note, bytes, folder }, { layout }] = [subject, fileCache];
  const [final, diff] = [savedLike(bytes, text), diffOf(note.path, note.text, text)];
  const manifest: Manifest = {
    note: note.path,
    original_sha256: sha256(bytes),
    final_sha256: sha256(final),
    diff_sha256: sha256(diff),
    context_sha256: fingerprint({ ...context, workflow: record.workflow, brief: record.brief }),
  };
  const texts = { [FINAL]: text, [DIFF]: diff, [MANIFEST]: jsonText(manifest) };
  const proposal = { file: MANIFEST, key: fingerprint(manifest).slice(0, KEY_LENGTH), texts, isEditable: false };
  function requireNoConflict(why = conflictOf(layout, manifest, record.brief)): void {
    if (why === undefined) return;
    editor.offered.push(MANIFEST);
    editor.proposals.offer(proposal);
    editor.mark("publication", "problem", why);
    throw conflictHalt(editor, `Nothing is published, since ${why}. This is the proposed text.`, FINAL);
  }

  requireNoConflict();
  editor.mark("publication", "waiting");
  const what = `Read final.diff and final.md beside this manifest. To approve it puts exactly that text into ${note.path}.`;
  await editor.approved(proposal, what, DIFF, () => requireNoConflict());
  requireNoConflict();
  editor.mark("publication", "done");
  const { steps, unjudged, hasGaps: has_gaps } = editor;
  editor.keep(OUTBOX, { final_sha256: manifest.final_sha256, companions, steps, unjudged, has_gaps } satisfies Outbox);
  if (!replaceAlone(layout, note.path, bytes, final)) {
    rmSync(join(folder.absolute, OUTBOX));
    requireNoConflict(`${note.path} has changed since this run read it`);
  }
  editor.written.push(note.path);
  editor.write(companions);
}

/** Replaces the note under a lock, since several runs may have a text for it. */
function replaceAlone(layout: Layout, note: string, expected: Buffer, bytes: Buffer): boolean {
  const release = lockRun(join(stateFolder(layout, "runs"), "publishing", sha256(note).slice(0, 16)));
  try {
    return replaceFile(join(layout.root, note), expected, bytes);
  } finally {
    release();
  }
}

/** What a run that put these very bytes into the note had yet to write. */
export function outboxFor(folder: RunFolder, bytes: Buffer): Outbox | undefined {
  const outbox = readJsonInRun<Outbox>(folder, OUTBOX);
  return outbox?.final_sha256 === sha256(bytes) ? outbox : undefined;
}

export function closeOutbox(folder: RunFolder): void {
  // If the note is later changed back, publishing again needs a new approval.
  new Proposals(folder).revoke(MANIFEST, "it was published");
  rmSync(join(folder.absolute, OUTBOX), { force: true });
}
