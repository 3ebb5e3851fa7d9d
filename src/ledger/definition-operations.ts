import { admitTask, retryTask } from "./definitions/admission.ts";
import { claimForWorker, endShift } from "./definitions/dispatch.ts";
import {
  definitionSuite,
  listDefinitions,
  moveTasks,
  proposeDefinition,
  retireDefinition,
  verifyDefinition,
} from "./definitions/lifecycle.ts";

// Apart from operations.ts, so that the smaller bundles can leave them out.

export const definitionOperations = {
  propose_definition: proposeDefinition,
  verify_definition: verifyDefinition,
  retire_definition: retireDefinition,
  list_definitions: listDefinitions,
  move_to_definition: moveTasks,
  admit_task: admitTask,
  retry_task: retryTask,
};

export const dispatchOperations = {
  definition_suite: definitionSuite,
  claim_for_worker: claimForWorker,
  end_shift: endShift,
};
