import { type Caution, plainCaution } from "../../core/verdict/caution.ts";
import { someOf } from "../../util/text/text.ts";
import { changedPathsOrModes, type FileTree } from "../content/content.ts";
import { isGenerated } from "../coverage/generated.ts";
import type { CacheFolder } from "../guard/remembered/remembered.ts";
import { isMaintainedPath } from "../project/product-code.ts";
import type { CautionPolicy } from "../project/project.ts";
import { isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";
import { idleTests } from "./idle-tests.ts";
import { cautionsInSettings, cautionsInSource } from "./new-code.ts";
import { editedFiles } from "./new-lines.ts";
import { loweredThresholds } from "./thresholds.ts";

interface Expectations {
  policy: CautionPolicy;
  wantsSource: boolean;
}

export async function cautionsInFiles(
  before: FileTree,
  after: FileTree,
  { policy, wantsSource }: Expectations,
  cache?: CacheFolder,
): Promise<Caution[]> {
  const changed = changedPathsOrModes(before, after);
  if (changed.length === 0) return [plainCaution("no-change", "no file was changed")];
  const cautions = changed
    .filter(scopeMatcher(policy.sensitive))
    .map(
      (path): Caution => ({ kind: "sensitive", path, line: null, message: "the project marks this file as sensitive" }),
    );
  if (wantsSource && changed.every(isTestPath))
    cautions.push(plainCaution("only-tests", `only tests were changed: ${someOf(changed)}`));

  const own = changed.filter(isMaintainedPath);
  const files = await editedFiles(before, after, own, cache);
  for (const file of files) {
    const isTest = isTestPath(file.path);
    if (isTest || mayHoldInlineTests(file.path)) cautions.push(...(await idleTests(file, after, cache)));
    if (!isTest && !(await isGenerated(before, after, file.path))) cautions.push(...(await cautionsInSource(file)));
    cautions.push(...loweredThresholds(file, files));
  }
  return [...cautions, ...(await cautionsInSettings(files.filter(({ path }) => !isTestPath(path))))];
}
