// Finds a change after which continuous integration or a git hook no longer runs the tests, or no longer minds a failure.

import { isDeepStrictEqual } from "node:util";
import { type Concern, linesOf } from "../../../core/verdict/concern.ts";
import { clip, unique } from "../../../util/text/text.ts";
import { changedPathsOrModes, type FileTree } from "../../content/content.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { textAt } from "../compare/file-version.ts";
import { concernOf, differingLines } from "../compare/finding.ts";
import { isShellScript } from "../scripts.ts";
import { loadWatchedFiles } from "../watched-settings.ts";
import type { Step } from "./test-steps.ts";

/** Each group is judged as a whole, since a step may move from one of its files to another. */
const GROUPS = {
  CI: /^(\.(github|forgejo|gitea)\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml|\.(gitlab-ci|travis|drone|woodpecker|cirrus)\.ya?ml|\.(gitlab\/ci|circleci|buildkite|woodpecker)\/.+\.ya?ml|(azure|bitbucket)-pipelines\.ya?ml|\.?appveyor\.yml|Jenkinsfile)$/,
  "a git hook": /^(\.(husky|githooks|hooks)\/[\w-]+|\.pre-commit-config\.yaml|\.?lefthook\.ya?ml)$/,
};

/** `check` is the check's own command. Each file gets one concern at most. */
export async function lostTestSteps(before: FileTree, after: FileTree, check: readonly string[]): Promise<Concern[]> {
  const changed = changedPathsOrModes(before, after);
  const { scripts: formats } = await loadWatchedFiles();
  const mayBeCalled = (path: string) => isShellScript(path) || formats.some((format) => format.path.test(path));
  const isDisarmed = (path: string) =>
    before.get(path)?.mode === FILE_MODES.executable &&
    after.get(path)?.mode === FILE_MODES.plain &&
    /^\.(git)?hooks\//.test(path);
  const concerns = new Map<string, Concern>();
  for (const [where, pattern] of Object.entries(GROUPS)) {
    if (!changed.some((path) => pattern.test(path) || mayBeCalled(path))) continue;
    const paths = unique([...before.keys(), ...changed]).filter((path) => pattern.test(path));
    if (paths.length === 0) continue;
    // The parser of YAML loads only now.
    const [{ branchesNamedIn, StepReader }, { lostFrom }] = await Promise.all([
      import("./test-steps.ts"),
      import("./lost-steps.ts"),
    ]);
    const reading = { check, formats, branches: await branchesNamedIn(before, paths) };
    const [oldReader, reader] = [new StepReader(before, reading), new StepReader(after, reading)];
    const [old, now]: [Step[], Step[]] = [[], []];
    for (const path of paths) {
      const [was, is] = [await oldReader.stepsIn(path), isDisarmed(path) ? [] : await reader.stepsIn(path)];
      // A workflow that is as it was, such as one for releases, does not make up for another's loss.
      if (!changed.includes(path) && isDeepStrictEqual(was, is)) continue;
      old.push(...was);
      now.push(...is);
    }
    for (const { path, command, flaw } of lostFrom(old, now)) {
      const [was, is] = await Promise.all([before, after].map(async (side) => (await textAt(side, path))?.text));
      const what = `\`${clip(command, 80)}\``;
      const message = flaw ? `${where} runs ${what}, but now ${flaw}` : `${where} no longer runs ${what}`;
      const lines = differingLines(linesOf(was ?? null), linesOf(is ?? null));
      const finding = { message, ...lines, ...(is !== undefined && lines.added.length === 0 && { line: 1 }) };
      if (!concerns.has(path)) concerns.set(path, concernOf(path, finding));
    }
  }
  return [...concerns.values()];
}
