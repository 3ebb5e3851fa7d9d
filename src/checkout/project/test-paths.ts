import { anyPattern, ecosystemOf } from "../../ecosystems/index.ts";

const DATA_FOLDERS = anyPattern(({ files }) => files?.testDataFolders);

const TEST_FOLDERS = anyPattern(
  ({ files }) => files?.testFolders,
  /tests?|specs?|e2e|test[-_]?(utils|helpers|support)/,
);
const TEST_FOLDER = new RegExp(`(^|/)(${TEST_FOLDERS}|${DATA_FOLDERS})/`, "i");

const TEST_FILE = new RegExp(`(^|/)${anyPattern(({ files }) => files?.tests, /.*[._-](test|spec)s?(-d)?\.\w+/)}$`);

const TEST_DATA = new RegExp(`(^|/)(fixtures?|snapshots|${DATA_FOLDERS})/`);

// Tooling and prose may lie among the tests, but no test reads them.
const TOOLING_FILES = anyPattern(({ files }) => files?.tooling, /README[^/]*|\.gitignore|\.gitkeep|[^/]*\.lock/);
const TOOLING = new RegExp(`(^|/)${TOOLING_FILES}$`, "i");
const PROSE =
  /^\.(github|changeset)\/|(^|\/)(specs?|docs?)\/.*\.(md|rst)$|\.(md|ya?ml|json)$(?<=[._-](test|spec)s?\.\w+)/i;

/** Whether a file is a test, or a helper, fixture or snapshot of tests, by where it lies and what it is called. */
export function isTestPath(path: string): boolean {
  return (TEST_FOLDER.test(path) || TEST_FILE.test(path)) && !TOOLING.test(path) && !PROSE.test(path);
}

/** Whether a file is a fixture or a snapshot, which may be written in a language without being run as a test. */
export const isTestData = (path: string): boolean => TEST_DATA.test(path);

/** Whether a file is source in a language that keeps tests inside its source files. */
export const mayHoldInlineTests = (path: string): boolean => ecosystemOf(path)?.files?.inlineTests !== undefined;

/** The part of a file's name, such as ".test", that tells runners to look for tests in it. It is empty for a helper. */
export function namingOf(path: string): string {
  return /[._-](test|spec)s?(?=\.\w+$)|(?<=^|\/)test(?=[-_][^/]*$)/.exec(path)?.[0] ?? "";
}
