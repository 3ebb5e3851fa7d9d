import { unmergedWork } from "../checkout/facts/start-task.ts";
import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { LIMITS } from "../core/input/limits.ts";
import { describeObstacle } from "../core/task/obstacle.ts";
import { describeRemark } from "../core/task/remark.ts";
import { outsideText } from "../core/task/task.ts";
import { CHANGE_REVIEW } from "../core/verdict/change-review.ts";
import type { TaskStory } from "../ledger/read/read-task.ts";
import { clip } from "../util/text/text.ts";
import type { MergedIn } from "./merge-in.ts";

const CLASHES_DESCRIBED = 5;

const quote = (text: string) => clip(text, LIMITS.promptQuoteLength);

const section = (title: string, lines: readonly (string | false | null | undefined)[]) => {
  const kept = lines.filter(Boolean);
  return kept.length > 0 ? [`## ${title}\n${kept.join("\n")}`] : [];
};

/** Tells the agent what git cannot do in the sandbox. Only a task's own worktree has an index that it may write. */
export const gitLimits = (isInPlace: boolean): string =>
  isInPlace
    ? "Git can only read here, so `git add`, `mv`, `rm`, `restore`, `checkout` and `stash` fail. Use plain `mv` and `rm`, and restore a file with: git show :./FILE > FILE"
    : "Git cannot store anything here, so `git add` and `git stash` fail. The worker commits your files.";

/** Builds the prompt for one attempt. It starts with "Vouch:", so that hooks do not take it for the person's words. */
export async function promptFor(
  holder: Workspace,
  id: string,
  { feedback, merged, limits }: { feedback: string | null; merged: MergedIn | null; limits: string | null },
): Promise<string> {
  const task = await fetchTask(holder, id);
  const { journal } = await holder.ledger.call("work_show", { task: id });
  const absent = await unmergedWork(holder, [task]);
  return [
    `Vouch: you are working on ${id}, with nobody to ask. Do it in this folder.`,
    ...(task.issue ? [outsideText(task)] : []),
    `# ${id}: ${task.title}`,
    ...(task.description ? [quote(task.description)] : []),
    ...section(`Its definition, ${task.definition}`, definitionLines(task)),
    ...section("What must hold", [
      ...task.checks.map((name) => `- The check ${name}. Run it with: vouch run ${name}`),
      ...task.reviews.map((review) =>
        review === CHANGE_REVIEW
          ? "- Afterwards, a model finds that the change does what was asked and what you claim."
          : `- The review ${review}. \`vouch status\` says how to have it judged.`,
      ),
      task.regression && "- A new test fails without your change.",
      task.mutation && "- A test fails when any line that you changed is broken.",
      ...task.criteria.map((text) => `- ${text}`),
    ]),
    ...section("Its journal", [
      ...storyLines(task),
      ...journal.map(({ by, text }) => `- ${by}: ${quote(text)}`),
      ...absent.map(({ message }) => `- ${message}`),
    ]),
    ...section(
      "What its reviewer said about lines of the last handoff",
      (task.handoff?.review?.remarks ?? []).map((remark) => `- ${describeRemark(remark)}`),
    ),
    ...section("Why it could not land", await refusalLines(holder, task)),
    ...section("What was merged in", merged ? mergeLines(merged) : []),
    ...section("Why the last attempt fell short", [feedback && quote(feedback)]),
    ...section("Your sandbox", [limits]),
    ...section("When you stop", [
      "End with a short summary of what you did. The worker then runs the checks itself and hands the task off, so do not commit, hand off or take another task.",
      'Leave what a later attempt should know with: vouch note "…"',
      'If the task cannot be done, say why with: vouch block --reason "…"',
    ]),
  ].join("\n\n");
}

async function refusalLines(holder: Workspace, { id, landing_refusal: refusal }: TaskStory) {
  if (!refusal) return [];
  // A clash may be with a branch, and a run may have been erased.
  const read = (ref: string | null) => (ref ? holder.ledger.call("read", { id: ref }).catch(() => null) : null);
  const [run, ...others] = await Promise.all([refusal.run, ...refusal.with.slice(0, CLASHES_DESCRIBED)].map(read));
  const output = run?.type === "run" && run.log.trim().slice(-LIMITS.promptQuoteLength);
  return [
    `${id} was handed off, but on ${refusal.branch} it ${describeObstacle(refusal)}. Mend it so that it works with what is there, and do not undo the other work. \`vouch diff ${id}\` shows your change.`,
    ...others.map(
      (other) =>
        other?.type === "task" &&
        `- ${other.id}: ${other.title}. Its handoff says: ${clip(other.handoff?.what ?? "nothing", LIMITS.lineLength)}`,
    ),
    // The lines of a failure are an excerpt of its output.
    !(output && output.length < LIMITS.promptQuoteLength) && quote(refusal.lines.join("\n")),
    output && `The output of ${refusal.run} ends:\n${output}`,
  ];
}

function mergeLines({ branch, commit, conflicts }: MergedIn): string[] {
  const theirs = `see the version of ${branch} with: git show ${commit.slice(0, 12)}:PATH`;
  const advice = {
    marked: "has conflict markers",
    unmarked: `has your version, since git could not mark the conflict; ${theirs}`,
    "only-ours": `is gone from ${branch}, and you changed it; move your change, or keep the file`,
    "only-theirs": `was changed on ${branch}, and you removed or moved it; remove it again, or keep it`,
  };
  return [
    `${branch} has been merged into this folder. Its changes do not count as yours.`,
    ...(conflicts.length > 0
      ? [
          "Settle these conflicts by editing the files, and leave no marker. The worker concludes the merge, so do not abort it.",
        ]
      : []),
    quote(conflicts.map(({ path, kind }) => `- ${path} ${advice[kind]}.`).join("\n")),
  ];
}

function definitionLines({ terms }: TaskStory) {
  if (!terms) return [];
  const { purpose, tools, scope, outputs } = terms;
  return [
    purpose,
    `Use only these tools: ${[...tools, "Vouch's own"].join(", ")}.`,
    scope && `Change only: ${scope.join(", ") || "no file"}.`,
    outputs.length > 0 && `These must exist: ${outputs.join(", ")}.`,
  ];
}

/** Lists what people and earlier holders have said about the task. */
function storyLines({ story }: TaskStory): string[] {
  return story.flatMap((entry) => {
    const said = entry.text ?? ("reason" in entry ? entry.reason : null);
    const isCurrent = (entry.status ?? "current") === "current";
    return said && isCurrent ? `- ${entry.by} (${entry.type.replace("_", " ")}): ${quote(said)}` : [];
  });
}
