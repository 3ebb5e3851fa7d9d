// Tells a project's own code from what is built, vendored, an example or tooling.

import { anyPattern, ecosystemOf } from "../../ecosystems/index.ts";
import { isTestData, isTestPath } from "./test-paths.ts";

const VENDORED = anyPattern(({ dependencies }) => dependencies?.folders, /vendor(ed)?|_vendor|third[-_]?party/);
const BUILT = new RegExp(
  `^((packages|apps)/[^/]+/)?(build|out)/|(^|/)(${VENDORED}|dist|_*generated_*)/|[._](min|bundle|gen|generated|pb|pb2(_grpc)?|d)\\.\\w+$`,
);
/** Among the source, a folder such as `scripts` or `com/example` holds product code like any other. */
const outsideSource = (folders: RegExp) => `^((?!(src|lib)/)[^/]+/)*(${folders.source})/`;
const EXAMPLES = new RegExp(
  String.raw`${outsideSource(/_?(examples?|samples?|demos?|bench(es|marks?)?|docs?)|playground/)}|\.(stories|bench)\.\w+$|\.(md|rst)$`,
);
const TOOLING = new RegExp(String.raw`${outsideSource(/_?scripts?/)}|^(tools|hack|website)/|(^|/)(migrations/|\.)`);
const SETTINGS = new RegExp(
  `(^|/)${anyPattern(({ files }) => [files?.scripts ?? [], files?.tooling ?? [], files?.buildScripts ?? []].flat(), /[^/]+\.conf(ig)?(\.\w+)+/)}$`,
);
const PLAINLY_APART =
  /^(docs?|examples?|bench\w*|fuzz\w*|dist|\.[^/]+)\/|(^|\/)(vendor|third[-_]party|node_modules)\/|\.min\.\w+$/;

/** Whether a file is a tool's output or another project's code, by where it lies and what it is called. */
export const isBuiltPath = (path: string): boolean => BUILT.test(path);

/** Whether a file is held to the project's standard, as its tests, tooling and settings are too. */
export const isMaintainedPath = (path: string): boolean =>
  !isBuiltPath(path) && !EXAMPLES.test(path) && !isTestData(path);

/** Whether a file is source that tests are expected to run. */
export function isPathToTest(path: string): boolean {
  const isOther = !isMaintainedPath(path) || isTestPath(path) || TOOLING.test(path) || SETTINGS.test(path);
  return !isOther && ecosystemOf(path) !== undefined;
}

/** Whether the guard reads a file for source that games the tests. It leaves out less, since that is where a cheat would go. */
export const isGuardedPath = (path: string): boolean => !PLAINLY_APART.test(path);
