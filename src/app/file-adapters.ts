import type { FileStore } from "../checkout/workspace/file-store.ts";
import type { Vouch } from "./app.ts";
import type { Input, Output } from "./operations.ts";

// Each is an operation with a `file`, for a caller who must also say what they last saw of that file.

/** The file, with the version and hash of its last read; "absent" for both if it did not exist. */
interface Observed {
  file: string;
  file_version: string;
  file_sha256: string;
}

/** Takes in the file's ordinary edits, applies the batch, and writes the result to the file. */
export function editTaskArtifactFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"artifact_edit"> & Observed,
): Promise<Output<"artifact_edit">> {
  return vouch.call("artifact_edit", input, { fileStore });
}

/** Audits the file, which must be the same before and after. */
export function auditTaskArtifactFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"artifact_audit"> & Observed,
): Promise<Output<"artifact_audit">> {
  return vouch.call("artifact_audit", input, { fileStore });
}

/** Has a model review the file's text. The file must be the same before and after. */
export function reviewTaskProseFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Input<"prose_review_fresh"> & Observed,
  signal?: AbortSignal,
): Promise<Output<"prose_review_fresh">> {
  return vouch.call("prose_review_fresh", input, { fileStore, signal });
}

/** Publishes the snapshot of a revision in a section of the file. */
export function publishTaskArtifactHandoffFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Omit<Input<"work_handoff">, "from" | "from_version"> & Observed & { revision: number; sha256: string },
): Promise<Output<"work_handoff">> {
  return vouch.call("work_handoff", input, { fileStore });
}

/** Publishes a snapshot of the ordinary file `from` in a section of the file. */
export function publishTaskDeliverableHandoffFile(
  vouch: Vouch,
  fileStore: FileStore,
  input: Omit<Input<"work_handoff">, "revision"> & Observed & { from: string; from_version: string; sha256: string },
): Promise<Output<"work_handoff">> {
  return vouch.call("work_handoff", input, { fileStore });
}
