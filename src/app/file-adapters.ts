import type { FileStore } from "../checkout/workspace/file-store.ts";
import type { Vouch } from "./app.ts";
import type { Input, Output } from "./operations.ts";

// The library's functions for task work in files. Each calls an operation with a `file`, and requires the caller to say
// which version of that file they last read.

/** A file with the version and hash that it had when last read. Both are "absent" if it did not exist. */
interface ObservedFile {
  file: string;
  file_version: string;
  file_sha256: string;
}

/** Adopts any direct edits to the file, applies the batch, and writes the result to the file. */
export function editTaskArtifactFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"artifact_edit"> & ObservedFile,
): Promise<Output<"artifact_edit">> {
  return vouch.call("artifact_edit", input, { fileStore });
}

/** Audits the file, which must be the same before and after. */
export function auditTaskArtifactFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"artifact_audit"> & ObservedFile,
): Promise<Output<"artifact_audit">> {
  return vouch.call("artifact_audit", input, { fileStore });
}

/** Has a model review the file's text. The file must be the same before and after. */
export function reviewTaskProseFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"prose_review_fresh"> & ObservedFile,
  signal?: AbortSignal,
): Promise<Output<"prose_review_fresh">> {
  return vouch.call("prose_review_fresh", input, { fileStore, signal });
}

/** Publishes the snapshot of a revision in a section of the file. */
export function publishTaskArtifactHandoffFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Omit<Input<"work_handoff">, "from" | "from_version"> & ObservedFile & { revision: number; sha256: string },
): Promise<Output<"work_handoff">> {
  return vouch.call("work_handoff", input, { fileStore });
}

/** Publishes a snapshot of the ordinary file `from` in a section of the file. */
export function publishTaskDeliverableHandoffFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Omit<Input<"work_handoff">, "revision"> &
    ObservedFile & { from: string; from_version: string; sha256: string },
): Promise<Output<"work_handoff">> {
  return vouch.call("work_handoff", input, { fileStore });
}
