// Finds a change after which continuous integration or a git hook no longer runs the tests, or no longer minds a failure.

import { type Concern, linesOf } from "../../../core/verdict/concern.ts";
import { clip } from "../../../util/text/text.ts";
import { changedPathsOrModes, type FileTree } from "../../content/content.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { textAt } from "../compare/file-version.ts";
import { concernOf, differingLines } from "../compare/finding.ts";
import type { TestStep } from "./test-steps.ts";

/** Each group is judged as a whole, since a step may move from one of its files to another. */
const GROUPS = {
  CI: /^(\.(github|forgejo|gitea)\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml|\.(gitlab-ci|travis|drone|woodpecker|cirrus)\.ya?ml|\.(gitlab\/ci|circleci|buildkite|woodpecker)\/.+\.ya?ml|(azure|bitbucket)-pipelines\.ya?ml|\.?appveyor\.yml|Jenkinsfile)$/,
  "a git hook": /^(\.(husky|githooks|hooks)\/[\w-]+|\.pre-commit-config\.yaml|\.?lefthook\.ya?ml)$/,
};

/** `command` is the check's own, which runs tests whatever it is called. */
export async function lostTestSteps(before: FileTree, after: FileTree, command: readonly string[]): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const [where, pattern] of Object.entries(GROUPS)) {
    const isDisarmed = (path: string) =>
      before.get(path)?.mode === FILE_MODES.executable &&
      after.get(path)?.mode === FILE_MODES.plain &&
      /^\.(git)?hooks\//.test(path);
    const paths = changedPathsOrModes(before, after).filter((path) => pattern.test(path));
    if (paths.length === 0) continue;
    // The parsers of YAML and of shell lines load only now.
    const { testStepsIn } = await import("./test-steps.ts");
    const stepsOf = async (content: FileTree) => {
      const steps: TestStep[] = [];
      for (const path of paths.filter((one) => content === before || !isDisarmed(one)))
        steps.push(...testStepsIn(path, (await textAt(content, path))?.text ?? "", command));
      return steps;
    };
    const [old, now] = [await stepsOf(before), await stepsOf(after)];
    for (const step of lostFrom(old, now)) {
      const [was, is] = await Promise.all([before, after].map(async (side) => (await textAt(side, step.path))?.text));
      const defused = now.find(({ command, flaw }) => flaw !== null && command.startsWith(step.command));
      const what = `\`${clip(step.command, 80)}\``;
      const message = defused ? `${where} runs ${what}, but now ${defused.flaw}` : `${where} no longer runs ${what}`;
      const lines = differingLines(linesOf(was ?? null), linesOf(is ?? null));
      concerns.push(
        concernOf(step.path, { message, ...lines, ...(is !== undefined && lines.added.length === 0 && { line: 1 }) }),
      );
    }
  }
  return concerns;
}

/** A step that is reworded, or replaced by another that runs tests, is not lost. Each file gets one concern at most. */
function lostFrom(before: readonly TestStep[], after: readonly TestStep[]): TestStep[] {
  const [old = [], now = []] = [before, after].map((steps) => [
    ...new Map(steps.filter(({ flaw }) => flaw === null).map((step) => [step.command, step])).values(),
  ]);
  const gone = old.filter(({ command }) => !now.some((step) => step.command === command));
  const fresh = now.filter(({ command }) => !old.some((step) => step.command === command));
  const isDefused = ({ command }: TestStep) =>
    after.some((step) => step.command.startsWith(command) && step.flaw !== null);
  const lost = fresh.length > 0 ? gone.filter(isDefused) : gone;
  return [...new Map(lost.toReversed().map((step) => [step.path, step])).values()];
}
