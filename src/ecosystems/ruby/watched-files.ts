import { descendants, parse, type Syntax } from "../interface/syntax.ts";
import type { Extract, WatchedFile } from "../interface/watched-files.ts";

const TEST_TASK = /^([\w:]*(TestTask|RSpec::Core::RakeTask)\.(new|create)\b|task[ (]?:?(test|spec)\b)/;

const isTestTask = ({ type, code }: Syntax) => type === "call" && TEST_TASK.test(code);

const COSMETIC = /^\w+\.(verbose|warning|description)=/;

/** The tokens of a task, less the lines that only change what it prints. */
const tokensOf = (task: Syntax) =>
  [...descendants(task, ({ type, code }) => type !== "assignment" || !COSMETIC.test(code))]
    .map(({ text }) => text)
    .filter(Boolean)
    .join(" ");

const testTasks: Extract = async (text) => {
  const { languageOf } = await import("./language.ts");
  const tree = await parse(languageOf().grammar, text);
  const tasks = [...descendants(tree, (node) => !isTestTask(node))].filter(isTestTask).map(tokensOf);
  return tasks.length > 0 ? tasks.sort() : undefined;
};

export const settings: WatchedFile[] = [{ path: /(^|\/)[Rr]akefile(\.rb)?$|\.rake$/, extract: testTasks }];
