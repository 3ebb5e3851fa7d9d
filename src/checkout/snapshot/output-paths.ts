import { readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { anyPattern, ECOSYSTEMS, ecosystemOf } from "../../ecosystems/index.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { type BytePath, diskPath, globsMatcher } from "./byte-paths.ts";
import type { Listing } from "./listing.ts";

const CACHE_FOLDERS = anyPattern(({ files }) => files?.cacheFolders);

const CACHE_FILES = anyPattern(
  ({ files }) => files?.cacheFiles,
  /coverage\.(xml|json|lcov)|lcov\.info|[^/]*\.profraw|junit([-.][^/]+)?\.xml|\.DS_Store/,
);

const CACHE = new RegExp(`(^|/)(${CACHE_FOLDERS}/|${CACHE_FILES}$)`);

export const isCachePath = (path: string): boolean => CACHE.test(path);

const DEPENDENCY_FOLDER = new RegExp(`(^|/)${anyPattern(({ dependencies }) => dependencies?.folders)}$`);

/** Whether a path borrows the dependencies of another checkout. A rule such as `.venv/` ignores only a folder, and not this. */
export function isLinkToDependencies(root: string, path: BytePath): boolean {
  const target = DEPENDENCY_FOLDER.test(path) && unlessDiskFails(() => readlinkSync(diskPath(root, path)));
  return typeof target === "string" && pathWithin(root, resolve(root, dirname(path), target)) === undefined;
}

/** Names that tools give their report folders, but that people give to source folders too. */
const REPORT_FOLDER = new RegExp(
  `^(|.*?/)${anyPattern(({ files }) => files?.reportFolders, /coverage|test-results/)}/`,
  "s",
);

/** What reports are made of. A folder with none of these is no report, and other code in one is source. */
const REPORT_FILE = new RegExp(
  `${anyPattern(({ files }) => files?.reportFiles, /\.(html|css|png|jpe?g|gif|svg|ico|webm|zip|ttf|woff2?|xml|trx|tap|info|lcov|log|out)|(^|\/)(\.gitignore|\.last[-_]run\.json|cover[^/]*\.(json|txt))/)}$`,
);

/** A folder named `coverage` may as well hold the data of an insurer's program. */
const DATA_FILE = /(^|\/)coverage\/(.*\/)?[^./][^/]*\.(json|ya?ml|toml|csv|sql)$/;

const PACKAGE_FILES = ECOSYSTEMS.flatMap(({ files }) => files?.manifests ?? []);

/**
 * Tells which untracked files are what runs write, rather than source. A tracked file is always source.
 * `onGuess` is called with each folder that was taken for a report by its name.
 */
export function outputMatcher(
  declared: readonly string[],
  listing: Listing,
  onGuess: (folder: BytePath) => void,
): (path: BytePath) => boolean {
  const isDeclared = globsMatcher(declared);
  const reportFolders = new Map<string, boolean>();
  let tracked: BytePath[] | undefined;

  // Tools write reports at the top of a package, into a folder of their own. So `src/coverage/new.ts` stays source.
  function isReport(path: BytePath): boolean {
    const [folder, parent] = REPORT_FOLDER.exec(path) ?? [];
    if (folder === undefined || ((ecosystemOf(path) || DATA_FILE.test(path)) && !REPORT_FILE.test(path))) return false;
    if (!reportFolders.has(folder)) {
      tracked ??= [...listing.tracked()];
      const listed = [tracked, listing.untracked];
      const isPackage =
        parent === "" || PACKAGE_FILES.some((file) => listed.some((paths) => paths.includes(parent + file)));
      const hasReport = listing.untracked.some((other) => other.startsWith(folder) && REPORT_FILE.test(other));
      reportFolders.set(folder, isPackage && hasReport && !tracked.some((other) => other.startsWith(folder)));
      if (reportFolders.get(folder)) onGuess(folder);
    }
    return reportFolders.get(folder) === true;
  }

  return (path) => CACHE.test(path) || isDeclared(path) || isReport(path);
}
