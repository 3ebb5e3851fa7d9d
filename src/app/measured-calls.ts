import { projectFacts } from "../checkout/facts/project-checks.ts";
import { claimNext, startTask, stopTask, unmergedWork } from "../checkout/facts/start-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { refType } from "../core/input/refs.ts";
import type { InputOf, Reply, ResultOf } from "../core/operation/operation.ts";
import type { LedgerOperationName } from "../ledger/ledger.ts";
import type { LedgerOperations } from "../ledger/operations.ts";

type MeasuredCall<Name extends LedgerOperationName> = (
  workspace: Workspace,
  input: InputOf<LedgerOperations[Name]>,
) => Promise<Reply<ResultOf<LedgerOperations[Name]>>>;

const fileAdapters = () => import("../checkout/work/work-files.ts");
const measuring = () => import("../checkout/facts/measure-task.ts");

function withOptionalFile<Name extends "artifact_audit" | "prose_audit" | "prose_review">(
  name: Name,
): MeasuredCall<Name> {
  return async (workspace, input) => {
    const { file } = input as { file?: string };
    return file === undefined
      ? workspace.ledger.call(name, input)
      : (await fileAdapters()).examineFile(workspace, name, input, file);
  };
}

/**
 * Makes the call with its review paths relative to the project's top, and adds a notice for each gate that is missing.
 */
async function withReviewPaths<Input extends { reviews?: string[] | undefined }, Result>(
  workspace: Workspace,
  input: Input,
  call: (input: Input) => Promise<Reply<Result>>,
): Promise<Reply<Result>> {
  if (!input.reviews) return call(input);
  const { reviews, notices } = (await import("../checkout/doc-review/task-reviews.ts")).normalizeReviews(
    workspace,
    input.reviews,
  );
  const reply = await call({ ...input, reviews });
  return { ...reply, notices: [...reply.notices, ...notices] };
}

/** The ledger operations that need facts about the checkout. Each entry measures those and then makes the call. */
export const measuredCalls: { [Name in LedgerOperationName]?: MeasuredCall<Name> } = {
  create_task: (workspace, given) =>
    withReviewPaths(workspace, given, async (input) =>
      workspace.ledger.call("create_task", input, { measured: await projectFacts(workspace) }),
    ),

  update_task: (workspace, given) =>
    withReviewPaths(workspace, given, async (input) =>
      workspace.ledger.call("update_task", input, {
        measured: input.checks || input.drop_checks || input.definition ? await projectFacts(workspace) : undefined,
      }),
    ),

  async ready_tasks(workspace, input) {
    const page = await workspace.ledger.call("ready_tasks", input);
    return { ...page, notices: [...page.notices, ...(await unmergedWork(workspace, page.items))] };
  },

  claim_next: claimNext,

  async set_status(workspace, input) {
    if (input.status === "done") return (await import("../checkout/facts/hand-off.ts")).handOff(workspace, input);
    return (input.status === "doing" ? startTask : stopTask)(workspace, input);
  },

  async task_status(workspace, { review, ...input }) {
    const { measuredStatus } = await import("../checkout/facts/measured-status.ts");
    const status = () => measuredStatus(workspace, input);
    if (!review) return status();
    return (await import("../checkout/doc-review/task-reviews.ts")).withReviewCounts(workspace, status);
  },

  verify_definition: async (workspace, input) =>
    (await import("../checkout/runner/verify-definition.ts")).verifyDefinition(workspace, input),

  move_to_definition: async (workspace, input) =>
    workspace.ledger.call("move_to_definition", input, { measured: await projectFacts(workspace) }),

  retry_task: async (workspace, input) =>
    workspace.ledger.call("retry_task", input, { measured: await projectFacts(workspace) }),

  set_contract: async (workspace, input) =>
    (await import("../checkout/contracts/bind-contract.ts")).bindContract(workspace, input),

  async read(workspace, input) {
    const { ledger } = workspace;
    const type = input.view || input.cursor ? "list" : input.id === undefined ? "task" : refType(input.id);
    if (type !== "task") return ledger.call("read", input);
    const { task, measured } = await (await measuring()).measureTask(workspace, input.id, { here: input.here });
    const shown = await ledger.call("read", { ...input, id: task }, { measured });
    if (shown.type !== "task" || !shown.handoff?.code) return shown;
    const { currentLandings } = await import("../checkout/task-commits/task-commits.ts");
    return { ...shown, landings: await currentLandings(workspace, shown) };
  },

  artifact_edit: async (workspace, input) =>
    input.file === undefined
      ? workspace.ledger.call("artifact_edit", input)
      : (await fileAdapters()).editFile(workspace, input, input.file),

  artifact_audit: withOptionalFile("artifact_audit"),
  prose_audit: withOptionalFile("prose_audit"),
  prose_review: withOptionalFile("prose_review"),

  work_handoff: async (workspace, input) =>
    (input.file ?? input.from) === undefined
      ? workspace.ledger.call("work_handoff", input)
      : (await fileAdapters()).publishHandoff(workspace, input),

  erase: async (workspace, input) => (await import("../checkout/erasure/erasure.ts")).eraseEverywhere(workspace, input),

  approve_work: async (workspace, input) => (await measuring()).approveTask(workspace, input),
};
