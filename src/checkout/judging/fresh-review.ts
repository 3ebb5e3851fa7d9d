import { VouchError } from "../../core/errors/errors.ts";
import type { Answered, ModelCallStart } from "../../core/model-call/model-call.ts";
import type { InputOf, Reply } from "../../core/operation/operation.ts";
import type { ModelChoice } from "../../core/work/review-request.ts";
import { FULL_HARNESSES, HOOKED_HARNESSES } from "../../harnesses/index.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { Position } from "../../ledger/work/work-context/work-context.ts";
import type { ApiProfile } from "../../models/profile-schema.ts";
import { quoted } from "../../util/text/text.ts";
import { projectProfiles } from "../project/project-profiles.ts";
import { captureFile } from "../work/work-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { consult, judgeOf } from "./consultation.ts";

type Input<Name extends keyof LedgerOperations> = InputOf<LedgerOperations[Name]> & { profile?: string | undefined };

/** A router's way to say "the usual one". */
const DEFAULT_MODEL = /^([\w-]+\/)?default$/;

const MODEL_ALIASES = FULL_HARNESSES.flatMap(({ models }) => models?.aliases ?? []);

/** Names of harnesses and tiers, and a router's ways to choose a model or search the web. Each can add context or calls. */
const NO_ONE_MODEL = new RegExp(
  `^(${HOOKED_HARNESSES.join("|")})(:|$)|^(${MODEL_ALIASES.join("|")})$|(^|/)auto$|:online$`,
  "i",
);

/** The profile says where to ask. The request may name another model there, whose price is then unknown. */
function profileFor({ checkout, cwd, env }: Workspace, name: string | undefined, choice: ModelChoice): ApiProfile {
  const { choose, defaultName } = projectProfiles(checkout?.root ?? cwd, env);
  const hint = "Add --profile with an API's profile, or anthropic:MODEL or openai:MODEL.";
  if ((name ?? defaultName) === undefined) throw new VouchError("no_profile", "No model has been chosen.", hint);
  const profile = choose(name);
  if (!("api" in profile))
    throw new VouchError(
      "no_profile",
      `The profile ${profile.name} starts a harness, which adds a context of its own. A fresh review needs an API.`,
      hint,
    );
  const { model = profile.model, reasoningEffort: effort = profile.effort } = choice;
  if (model === profile.model || DEFAULT_MODEL.test(model)) return { ...profile, effort };
  if (NO_ONE_MODEL.test(model))
    throw new VouchError(
      "invalid_input",
      `${quoted(model)} stands for a harness, a tier or a router's choice, which can add context or calls of its own.`,
      'Give "model" the id of one model, or leave it out.',
    );
  return { ...profile, effort, model, price: undefined };
}

interface Steps<Kept> {
  begin(task: string | undefined, judge: string): Promise<Reply<Position & ModelCallStart<Kept, string>>>;
  finish(task: string | undefined, answered: Answered<string> & { judge: string }): Promise<Reply<Position & Kept>>;
}

function review<Kept extends object>(
  workspace: Workspace,
  purpose: string,
  input: { task?: string | undefined; profile?: string | undefined; review: ModelChoice },
  steps: Steps<Kept>,
): Promise<Reply<Position & Kept>> {
  const profile = profileFor(workspace, input.profile, input.review);
  const judge = judgeOf(profile);
  // The caller may come to hold another task meanwhile.
  let { task } = input;
  return consult<Position & Kept, string>(workspace, {
    purpose,
    profile,
    async begin() {
      const opening = await steps.begin(task, judge);
      const { revision } = opening;
      task = opening.task;
      return "kept" in opening ? { ...opening, kept: { task, revision, ...opening.kept } } : opening;
    },
    finish: (answered) => steps.finish(task, { ...answered, judge }),
  });
}

export function reviewArtifact(workspace: Workspace, input: Input<"begin_artifact_review">) {
  const [{ ledger }, { profile: _, ...request }] = [workspace, input];
  return review(workspace, "artifact-review", input, {
    begin: (task, judge) => ledger.call("begin_artifact_review", { ...request, task }, { measured: { judge } }),
    finish: (task, measured) => ledger.call("finish_artifact_review", { ...request, task }, { measured }),
  });
}

export async function reviewProse(workspace: Workspace, input: Input<"begin_prose_review">) {
  const [{ ledger }, { profile: _, ...request }] = [workspace, input];
  const captured = input.file === undefined ? undefined : await captureFile(workspace, input.file, input);
  /** The file is checked before each step, so that a review of an outdated text is not kept. */
  const withFile = async <Measured>(measured: Measured) => {
    await captured?.requireUnchanged();
    return { measured: { ...measured, file: captured?.target } };
  };
  const reviewed = await review(workspace, "prose-review", input, {
    begin: async (task, judge) => ledger.call("begin_prose_review", { ...request, task }, await withFile({ judge })),
    finish: async (task, answered) =>
      ledger.call("finish_prose_review", { ...request, task }, await withFile(answered)),
  });
  return { ...reviewed, ...(captured && { file: captured.state }) };
}
