import { type Caution, plainCaution } from "../../core/verdict/caution.ts";
import { someOf } from "../../util/text/text.ts";
import { changedPathsOrModes, type FileTree } from "../content/content.ts";
import type { CautionPolicy } from "../project/project.ts";
import { isTestPath } from "../project/test-paths.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";

interface Expectations {
  policy: CautionPolicy;
  wantsSource: boolean;
}

export async function cautionsInFiles(
  before: FileTree,
  after: FileTree,
  { policy, wantsSource }: Expectations,
): Promise<Caution[]> {
  const changed = changedPathsOrModes(before, after);
  if (changed.length === 0) return [plainCaution("no-change", "no file was changed")];
  const sensitive = changed.filter(scopeMatcher(policy.sensitive));
  return [
    ...(wantsSource && changed.every(isTestPath)
      ? [plainCaution("only-tests", `only tests were changed: ${someOf(changed)}`)]
      : []),
    ...sensitive.map(
      (path): Caution => ({ kind: "sensitive", path, line: null, message: "the project marks this file as sensitive" }),
    ),
  ];
}
