import { ecosystemOf, languageOf } from "../../ecosystems/index.ts";
import { cacheFolder } from "../../system/environment/environment.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { declaredNamesIn } from "../guard/declared-tests.ts";
import { isTestData, isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import type { Execution } from "./execute.ts";

/** What to do about a pass that gave no results. Going by the exit status is no way out where tests may have been lost. */
export async function adviceOnUnread({ tally, after }: Execution): Promise<string> {
  if (tally?.hasStoppedEarly) return "Find what ended it, such as an exit in the code under test";
  const file = await firstFileWithTests(contentOnDisk(after.repository.root, after.snapshot), cacheFolder(after.env));
  return file
    ? `Tests such as those in ${file} were not seen to run. Find what stopped them or, if they did run, declare their \`report\` file`
    : 'Declare a `report` file, or kind = "command"';
}

async function firstFileWithTests(content: FileTree, cache: string): Promise<string | undefined> {
  for (const path of content.keys()) {
    if (!ecosystemOf(path) || isTestData(path) || !(isTestPath(path) || mayHoldInlineTests(path))) continue;
    // A test file that cannot be parsed is taken to have some.
    if (!(await languageOf(path))) return path;
    const { names, computesTests } = await declaredNamesIn(content, path, cache);
    if (names.length > 0 || computesTests) return path;
  }
  return undefined;
}
