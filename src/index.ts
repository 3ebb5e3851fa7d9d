export { openVouch, type Vouch, type VouchOptions } from "./app/app.ts";
export {
  auditTaskArtifactFile,
  editTaskArtifactFile,
  publishTaskArtifactHandoffFile,
  publishTaskDeliverableHandoffFile,
  reviewTaskProseFile,
} from "./app/file-adapters.ts";
export type { Input, OperationName, Output } from "./app/operations.ts";
export type { Environment } from "./checkout/git.ts";
export { diskFiles } from "./checkout/work-files/disk.ts";
export type { FileSnapshot, FileStore } from "./checkout/work-files/store.ts";
export type { CallControls, Progress } from "./checkout/workspace.ts";
export type { Concern } from "./core/concern.ts";
export { type ErrorCode, VouchError } from "./core/errors.ts";
export type { Notice } from "./core/operation.ts";
export type { Spend } from "./core/spend.ts";
export type { TaskStatus } from "./core/task.ts";
export type { Requirement, RequirementState, Verdict } from "./core/verdict.ts";
export type { Item as InboxItem } from "./ledger/inbox/items.ts";
export type { Handoff } from "./ledger/tasks/handoff-record.ts";
export type { TaskSummary, TaskView } from "./ledger/tasks/view.ts";
