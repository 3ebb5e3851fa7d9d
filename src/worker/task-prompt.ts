import { unmergedWork } from "../checkout/facts/start-task.ts";
import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { LIMITS } from "../core/input/limits.ts";
import { CHANGE_REVIEW } from "../core/verdict/change-review.ts";
import type { TaskStory } from "../ledger/read/read-task.ts";
import { clip } from "../util/text/text.ts";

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
  feedback: string | null,
  limits?: string,
): Promise<string> {
  const task = await fetchTask(holder, id);
  const { journal } = await holder.ledger.call("work_show", { task: id });
  const absent = await unmergedWork(holder, [task]);
  return [
    `Vouch: you are working on ${id}, with nobody to ask. Do it in this folder.`,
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
    ...section("Why the last attempt fell short", [feedback && quote(feedback)]),
    ...section("Your sandbox", [limits]),
    ...section("When you stop", [
      "End with a short summary of what you did. The worker then runs the checks itself and hands the task off, so do not commit, hand off or take another task.",
      'Leave what a later attempt should know with: vouch note "…"',
      'If the task cannot be done, say why with: vouch block --reason "…"',
    ]),
  ].join("\n\n");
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
