// The library's exports.

export { openVouch, type Vouch, type VouchOptions } from "./app/app.ts";
export {
  auditTaskArtifactFile,
  editTaskArtifactFile,
  publishTaskArtifactHandoffFile,
  publishTaskDeliverableHandoffFile,
  reviewTaskProseFile,
} from "./app/file-adapters.ts";
export type { Input, OperationName, Output } from "./app/operations.ts";
export { diskFiles } from "./checkout/work/disk-files.ts";
export type { FileSnapshot, FileStore } from "./checkout/workspace/file-store.ts";
export type { CallControls, Progress } from "./checkout/workspace/workspace.ts";
export { type ErrorCode, VouchError } from "./core/errors/errors.ts";
export type { Notice, NoticeCode } from "./core/errors/notices.ts";
export type { Spend } from "./core/model-call/spend.ts";
export type { TaskStatus } from "./core/task/task.ts";
export type { Concern } from "./core/verdict/concern.ts";
export type { Requirement, RequirementState, Verdict } from "./core/verdict/verdict.ts";
export type { Item as InboxItem } from "./ledger/notifications/items.ts";
export type { TaskSummary, TaskView } from "./ledger/task-views/task-view.ts";
export type { Handoff } from "./ledger/tasks/handoff-record.ts";
export type { Environment } from "./system/environment/environment.ts";
