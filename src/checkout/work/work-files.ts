import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import { unlessCredentials } from "../../core/secrets/credential-files.ts";
import { withSection } from "../../core/work/markdown-text.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { FileState } from "../../ledger/work/artifact/artifact.ts";
import type { Position } from "../../ledger/work/work-context/work-context.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { isContainer } from "../../util/json/json.ts";
import { pathInside } from "../facts/read-source-files.ts";
import type { FileSnapshot, FileStore } from "../workspace/file-store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { diskFiles } from "./disk-files.ts";

// Moves a task's work to and from ordinary files. The ledger's commit and the file's write are two steps, and a reply
// says which of them succeeded.

type Input<Name extends keyof LedgerOperations> = InputOf<LedgerOperations[Name]>;

interface Observed {
  file_version?: string | undefined;
  file_sha256?: string | undefined;
}

const storeOf = ({ fileStore, checkout, cwd }: Workspace): FileStore =>
  fileStore ?? diskFiles(checkout?.root ?? cwd, cwd);

const changed = (path: string) =>
  new VouchError("conflict", `${path} has changed since it was read.`, "Read it again, then repeat this.");

const missing = (path: string) => new VouchError("file_unreadable", `${path} does not exist.`, "Check the path.");

/** A caller gives this as the version and hash of a file that they found not to exist. */
const ABSENT = "absent";

async function readAsObserved(
  files: FileStore,
  path: string,
  { file_version, file_sha256 }: Observed,
): Promise<FileSnapshot | null> {
  const file = await files.read(unlessCredentials(path));
  const { version = ABSENT, sha256 = ABSENT } = file ?? {};
  if ((file_version ?? version) !== version || (file_sha256 ?? sha256) !== sha256) throw changed(path);
  return file;
}

const stateOf = (path: string, { version, sha256 }: FileSnapshot, written: boolean): FileState => ({
  path,
  version,
  sha256,
  written,
});

/** Writes the file, unless it has this content already. */
async function publish(
  files: FileStore,
  path: string,
  old: FileSnapshot | null,
  content: string,
): Promise<[FileSnapshot, written: boolean]> {
  const isSame = old?.content === content && !old.isTranscoded;
  const now = isSame ? await files.read(path) : await files.compareAndWrite(path, old?.version ?? null, content);
  if (!now || (isSame && now.version !== old.version)) throw changed(path);
  return [now, !isSame];
}

const keyOf = (file: FileSnapshot | null) => sha256(file?.location ?? "");

/** With its path in the checkout, the ledger can later tell whether the file is out of date. */
function recordPublication(
  { ledger, checkout, cwd, fileStore }: Workspace,
  { task, revision }: Position,
  given: string,
  file: FileSnapshot,
) {
  const path = checkout && !fileStore ? pathInside(checkout, realpathSync.native(resolve(cwd, given))) : undefined;
  return ledger.call("record_publication", { task, revision, file: keyOf(file), path });
}

export async function editFile(workspace: Workspace, input: Input<"artifact_edit">, path: string) {
  const [files, { ledger }] = [storeOf(workspace), workspace];
  const old = await readAsObserved(files, path, input);
  // An empty file, as `touch` leaves it, has nothing to adopt.
  const text = old?.content.trim() ? old.content : null;
  if (text) (await workspace.secrets()).refuseIn(text, path);
  const edited = await ledger.call("artifact_edit", input, {
    measured: { name: path, key: keyOf(old), text, revision: input.file_revision },
  });
  const { task, revision, content } = edited;
  if (content === null) throw missing(path);
  const [file, written] = await publish(files, path, old, content).catch((cause: unknown) => {
    const message = `The edit is kept as revision ${revision} of ${task}, but ${path} was not written: ${messageOf(cause)}`;
    const hint = `Read both again. Then an empty batch brings them together: vouch work ${task} artifact-edit ${revision} '[]' --file FILE`;
    throw new VouchError("not_published", message, hint, { cause });
  });
  await recordPublication(workspace, edited, path, file);
  const fits = input.full || Buffer.byteLength(content) <= LIMITS.replyBytes;
  return {
    ...edited,
    content: fits ? content : null,
    more: fits ? null : `vouch work ${task} render`,
    file: stateOf(path, file, written),
  };
}

/** Reads a file's exact text for a slow operation, which must check afterwards that the file is unchanged. */
export async function captureFile(workspace: Workspace, path: string, observed: Observed) {
  const files = storeOf(workspace);
  const file = await readAsObserved(files, path, observed);
  if (!file) throw missing(path);
  if (file.content.length > LIMITS.artifactBytes)
    throw new VouchError("invalid_input", `${path} is over the limit of 1 MiB.`, "Split it.");
  return {
    target: { name: path, content: file.content },
    state: stateOf(path, file, false),
    requireUnchanged: () => readAsObserved(files, path, { file_version: file.version, file_sha256: file.sha256 }),
  };
}

/** Runs a read-only command on a file's exact text, and refuses its result if the file changed meanwhile. */
export async function examineFile<Name extends "artifact_audit" | "prose_audit" | "prose_review">(
  workspace: Workspace,
  name: Name,
  input: Input<Name> & Observed,
  path: string,
) {
  const { target, state, requireUnchanged } = await captureFile(workspace, path, input);
  const result = await workspace.ledger.call(name, input, { measured: target as never });
  await requireUnchanged();
  return { ...result, file: state };
}

function isJson(text: string): boolean {
  try {
    return isContainer(JSON.parse(text));
  } catch {
    return false;
  }
}

export async function publishHandoff(workspace: Workspace, input: Input<"work_handoff">) {
  const files = storeOf(workspace);
  const { file: path, from } = input;
  const deliverable =
    from === undefined ? undefined : await readAsObserved(files, from, { file_version: input.from_version });
  if (deliverable === null) throw missing(from ?? "");
  const journal = path === undefined ? null : await readAsObserved(files, path, input);
  if (deliverable && deliverable.identity === journal?.identity)
    throw new VouchError("invalid_input", `${from} and ${path} are the same file.`, "Publish the snapshot in another.");
  if (path !== undefined && (/\.json$/i.test(path) || isJson(journal?.content ?? "")))
    throw new VouchError(
      "invalid_input",
      `${path} is JSON, and a snapshot is Markdown.`,
      "Here --file names the journal, such as HANDOFF.md.",
    );
  if (journal?.isTranscoded)
    throw new VouchError(
      "invalid_input",
      `${path} is not in UTF-8, so what is around the section could not be kept exactly.`,
      "Save it as UTF-8.",
    );

  const snapshot = await workspace.ledger.call("work_handoff", input, {
    measured: { from: deliverable && { ...deliverable, name: from ?? "" } },
  });
  if (path === undefined) return snapshot;
  if (from !== undefined) await readAsObserved(files, from, { file_version: deliverable?.version });
  const content = withSection(journal?.content ?? "", path, input.section ?? snapshot.task, snapshot.markdown);
  const [file, written] = await publish(files, path, journal, content);
  // A snapshot of another file, or of an earlier revision, has no feedback, and is not meant to follow the work.
  if (snapshot.feedback) await recordPublication(workspace, snapshot, path, file);
  return { ...snapshot, file: stateOf(path, file, written) };
}
