// Tells the code that tests are expected to run from everything else in a repository.

import { anyPattern, ecosystemOf } from "../../ecosystems/index.ts";
import { isTestData, isTestPath } from "../project/test-paths.ts";

const INSTALLED = anyPattern(({ dependencies }) => dependencies?.folders, /vendor(ed)?|_vendor|third[-_]?party/);
const BUILT = new RegExp(
  `^((packages|apps)/[^/]+/)?(build|out)/|(^|/)(${INSTALLED}|dist|_*generated_*)/|[._](min|bundle|gen|generated|pb|pb2(_grpc)?|d)\\.\\w+$`,
);
const BESIDE =
  /(^|\/)(_?(scripts?|examples?|samples?|demos?|bench(es|marks?)?|docs?)|playground|migrations)\/|^(tools|hack|website)\/|(^|\/)\.|\.(stories|bench)\.\w+$/;
const SETTINGS = new RegExp(
  `(^|/)${anyPattern(({ files }) => [files?.scripts ?? [], files?.tooling ?? [], files?.buildScripts ?? []].flat(), /[^/]+\.conf(ig)?(\.\w+)+/)}$`,
);
const GENERATED =
  /@generated\b|\b(auto-?|automatically )generated (file|code|by|from)\b|\bgenerated\b.*\bdo not (edit|modify)\b/i;

/** Whether a file is a tool's output or another project's code, by where it lies and what it is called. */
export const isBuiltPath = (path: string): boolean => BUILT.test(path);

export function isProductPath(path: string): boolean {
  const isOther = isTestPath(path) || isTestData(path) || BUILT.test(path) || BESIDE.test(path) || SETTINGS.test(path);
  return !isOther && ecosystemOf(path) !== undefined;
}

export const isGenerated = (text: string): boolean => GENERATED.test(text.slice(0, 1000));
