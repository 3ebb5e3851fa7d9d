// The checks that judge a change are its base's, so that no branch chooses its own judge.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { ProjectFolder } from "../../ecosystems/interface/detector.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { projectIn } from "../change/declared-checks.ts";
import type { FileTree } from "../content/content.ts";
import { isInDependencyFolder } from "../content/installed-dependencies.ts";
import { textAt } from "../guard/compare/file-version.ts";
import { commandLineOf, detectChecksIn, folderOnDisk, tableOf } from "../project/detect-checks.ts";
import { type Project, parseProject } from "../project/project.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";

export interface BaseChecks {
  project: Project;
  /** Whether the base declares none, so that they were found as `vouch init` would find them. */
  areDetected: boolean;
  notices: Notice[];
}

/** `root` is the user's checkout, whose installed tools and dependencies the checks will use. */
export async function checksAt(base: FileTree, root: string, env: Environment): Promise<BaseChecks> {
  try {
    const declared = await projectIn(base);
    if (declared?.checks.length) return { project: declared, areDetected: false, notices: [] };
    const { checks } = await detectIn(base, root, env);
    // Without its tests nothing can be verified, so that check stays, and says what is missing.
    const leftOut = checks.filter(({ name, missing }) => name !== "tests" && missing.length > 0);
    const tables = checks.filter((check) => !leftOut.includes(check)).map(tableOf);
    const notices = leftOut.map(
      (check): Notice => ({
        code: "NOT_INSTALLED",
        message: `Left out ${commandLineOf(check)}, since ${someOf(check.missing)} is not installed.`,
      }),
    );
    const land = declared?.land;
    return { project: { ...parseProject(tables.join("")), land }, areDetected: true, notices };
  } catch (error) {
    if (!(error instanceof VouchError) || !error.code.startsWith("invalid_")) throw error;
    throw new VouchError(error.code, `At the base, ${error.message}`, "Mend it on that branch, and merge that in.", {
      cause: error,
    });
  }
}

/** Detectors read files at once, and git gives them later. So detection is repeated until it asks for nothing new. */
async function detectIn(base: FileTree, root: string, env: Environment): ReturnType<typeof detectChecksIn> {
  const texts = new Map<string, string>();
  const wanted = new Set<string>();
  const disk = folderOnDisk(root, env);
  const listings = new Map<string, string[]>();
  const list = (name: string): string[] => {
    const mayExist = name === "." || list(".").includes(name.split("/")[0] ?? "");
    if (!listings.has(name)) listings.set(name, mayExist ? entriesOf(base, name) : []);
    return listings.get(name) as string[];
  };
  const isFolder = (path: string) => list(path).length > 0;
  const has = (path: string) =>
    base.has(path) || (isInDependencyFolder(path) ? existsSync(join(root, path)) : isFolder(path));
  const folder: ProjectFolder = {
    has: (...names) => names.map(posix.normalize).some(has),
    read(...names) {
      const paths = names.map(posix.normalize).filter((path) => base.has(path));
      for (const path of paths) if (!texts.has(path)) wanted.add(path);
      return paths.map((path) => texts.get(path) ?? "").join("\n");
    },
    list: (name) => list(posix.normalize(name)),
    isInstalled(program) {
      const path = posix.normalize(program);
      const isOwnScript = program.includes("/") && !posix.isAbsolute(path) && !isInDependencyFolder(path);
      return isOwnScript ? base.has(path) && base.get(path)?.mode !== FILE_MODES.plain : disk.isInstalled(program);
    },
  };
  for (;;) {
    const outcome = detectChecksIn(folder);
    await outcome.catch(() => {});
    if (wanted.size === 0) return outcome;
    for (const path of wanted) base.get(path)?.expectRead?.();
    for (const path of wanted) texts.set(path, (await textAt(base, path))?.text ?? "");
    wanted.clear();
  }
}

function entriesOf(content: FileTree, folder: string): string[] {
  const prefix = folder === "." ? "" : `${folder.replace(/\/$/, "")}/`;
  const names: string[] = [];
  for (const path of content.keys()) {
    if (!path.startsWith(prefix)) continue;
    const slash = path.indexOf("/", prefix.length);
    const name = path.slice(prefix.length, slash === -1 ? undefined : slash);
    if (name !== names.at(-1)) names.push(name);
  }
  return unique(names);
}
