import { establishLedger, getConfig, setConfig } from "./config.ts";
import { contractOperations, sessionOperations } from "./contract-operations.ts";
import { dataOperations, erasureOperations } from "./data-operations.ts";
import { definitionOperations, dispatchOperations } from "./definition-operations.ts";
import { whoami } from "./identity.ts";
import { pendingNotices } from "./inbox/notices.ts";
import { knowledgeOperations, listenerOperations } from "./knowledge-operations.ts";
import { proofPlan } from "./proof/plan.ts";
import { recheckPlan, recordRecheck, recordRerun } from "./proof/recheck.ts";
import { beginRun, finishRun } from "./proof/runs.ts";
import { taskStatus } from "./proof/status.ts";
import { read } from "./read.ts";
import { httpOperations, tokenOperations } from "./server-operations.ts";
import { addTaskNote } from "./sources/notes.ts";
import { archiveTask } from "./tasks/archive.ts";
import { acceptTask, rejectTask } from "./tasks/assignment.ts";
import { createTask } from "./tasks/create.ts";
import { updateTask } from "./tasks/edit.ts";
import { prerequisiteCode } from "./tasks/handoff.ts";
import { listTasks, readyTasks } from "./tasks/list.ts";
import { approveWork, rejectHandoff } from "./tasks/review.ts";
import { setStatus } from "./tasks/set-status.ts";
import { claimNext } from "./tasks/start.ts";
import { taskStints } from "./tasks/stints.ts";
import { publisherOperations, workOperations } from "./work-operations.ts";

/** What callers can ask of a ledger, by name. */
export const publicOperations = {
  create_task: createTask,
  update_task: updateTask,
  list_tasks: listTasks,
  ready_tasks: readyTasks,
  read,
  set_status: setStatus,
  claim_next: claimNext,
  accept_task: acceptTask,
  reject_task: rejectTask,
  archive_task: archiveTask,
  approve_work: approveWork,
  reject_handoff: rejectHandoff,
  add_task_note: addTaskNote,
  task_status: taskStatus,
  get_config: getConfig,
  set_config: setConfig,
  whoami,
  ...tokenOperations,
  ...contractOperations,
  ...definitionOperations,
  ...knowledgeOperations,
  ...workOperations,
  ...erasureOperations,
};

/** For Vouch's own checkout code. No interface offers these, so nobody can type in a result. */
const internalOperations = {
  establish_ledger: establishLedger,
  proof_plan: proofPlan,
  begin_run: beginRun,
  finish_run: finishRun,
  recheck_plan: recheckPlan,
  record_rerun: recordRerun,
  record_recheck: recordRecheck,
  prerequisite_code: prerequisiteCode,
  pending_notices: pendingNotices,
  task_stints: taskStints,
  // The same, but it takes no notices, which nobody would see.
  identify: whoami,
  ...sessionOperations,
  ...dispatchOperations,
  ...listenerOperations,
  ...publisherOperations,
  ...dataOperations,
};

export const ledgerOperations = { ...publicOperations, ...httpOperations, ...internalOperations };

export type PublicOperations = typeof publicOperations;

export type LedgerOperations = typeof ledgerOperations;
