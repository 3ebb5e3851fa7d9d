import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathWithin, textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import {
  appendOption,
  type InstallRecord,
  inOtherWorktree,
  type RunPlace,
  type StartedRun,
} from "../interface/run-support.ts";
import { INSTALL_RECORDS } from "./installed-packages.ts";

export { editedPackages } from "./edited-packages.ts";
export { variables } from "./variables.ts";

const SOURCE = /\.([cm]?[jt]s|[jt]sx)$/;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/;

export async function prepare(run: StartedRun): Promise<void> {
  const { env } = run;
  env.TURBO_FORCE = "true";
  env.NX_SKIP_NX_CACHE = "true";
  env.WIREIT_CACHE = "none";
  // A daemon would keep this run's variables after its folder has gone, and serve one checkout's graph to another.
  env.NX_DAEMON = "false";
  // Turborepo still writes to its cache, which it may share between a repository's checkouts.
  if (run.isCopy) env.TURBO_CACHE_DIR = join(run.folder, "turbo");
  forgetWireitRuns(run);
  const inner = run.otherWorktrees.filter((other) => pathWithin(run.root, other) !== undefined);
  if (!run.readsTests && inner.length === 0) return;

  // Nx hides the output of tasks that pass, which is all there is of a runner that cannot be asked.
  env.NX_DEFAULT_OUTPUT_STYLE ??= "static";
  // With this, `node --test` takes itself for a test's child and runs nothing.
  delete env.NODE_TEST_CONTEXT;
  // Under Node's permission model the preload could not be read, and the run would fail.
  const manifest = textOrEmpty(join(run.cwd, "package.json"));
  if (/--(experimental-)?permission\b/.test([...run.argv, env.NODE_OPTIONS, manifest].join(" "))) return;
  // In a folder of this name, coverage reports and stack traces leave them out.
  const reporters = join(run.folder, "node_modules", "vouch");
  mkdirSync(dirname(reporters));
  renameSync(run.installReporters("javascript"), reporters);
  if (inner.length > 0) {
    const empty = join(reporters, "empty");
    mkdirSync(empty);
    writeFileSync(join(reporters, "worktrees.json"), JSON.stringify({ worktrees: inner, empty }));
  }
  if (run.readsTests) run.watchLines(SOURCE, reporters);
  const entry = `--require ${JSON.stringify(join(reporters, run.readsTests ? "preload.cjs" : "hide-worktrees.cjs"))}`;
  env.NODE_OPTIONS = appendOption(env.NODE_OPTIONS, entry);
  // Hooks load this module too, and prepare no run.
  const { keepVariable } = await import("../interface/kept-variable.ts");
  keepVariable(run, {
    name: "NODE_OPTIONS",
    entry,
    restored: "$NODE_OPTIONS $entry",
    programs: ["node"],
    folder: join(reporters, "bin"),
    setIn: /(^|\/)(package\.json|\.npmrc)$/,
  });
}

/** Even without its cache, Wireit skips a script whose fingerprint is that of its last run. */
function forgetWireitRuns({ root, files }: RunPlace): void {
  for (const manifest of files.filter((path) => basename(path) === "package.json")) {
    const folder = join(root, dirname(manifest), ".wireit");
    for (const script of unlessDiskFails(() => readdirSync(folder)) ?? [])
      unlessDiskFails(() => rmSync(join(folder, script, "fingerprint")));
  }
}

export function installRecords({ root, cwd, files }: RunPlace): InstallRecord[] {
  const locked = files.filter((path) => LOCK_FILE.test(path)).map((path) => join(root, dirname(path)));
  const isAbove = (folder: string) => join(cwd, "/").startsWith(join(folder, "/"));
  // A check at the top may enter any package, while one that runs in a package has no use for its neighbours' packages.
  const folders = [root, cwd, ...locked.filter((folder) => isAbove(folder) || folder.startsWith(join(cwd, "/")))];
  return [...new Set(folders)].flatMap((folder) =>
    INSTALL_RECORDS.map((record) => ({ path: join(folder, "node_modules", record) })),
  );
}

/** The names of the packages in a `node_modules` that are links. A scope may itself be one. */
function linkedPackages(folder: string, scope = ""): string[] {
  return (unlessDiskFails(() => readdirSync(join(folder, scope), { withFileTypes: true })) ?? []).flatMap((entry) =>
    scope === "" && entry.name.startsWith("@")
      ? linkedPackages(folder, entry.name)
      : entry.isSymbolicLink()
        ? join(scope, entry.name)
        : [],
  );
}

/** A workspace's packages are links to their source. Node also finds those of a checkout that this one lies in. */
export function linksToOtherSource(place: RunPlace): string[] {
  const { root, files, otherWorktrees } = place;
  const linksIn = (top: string, isHidden: (name: string) => boolean) =>
    linkedPackages(join(top, "node_modules"))
      .filter((name) => !isHidden(name))
      .map((name) => join(top, "node_modules", name));
  const own = files.filter((path) => basename(path) === "package.json").map((path) => join(root, dirname(path)));
  const around = otherWorktrees.filter((other) => pathWithin(other, root) !== undefined);
  return [
    ...own.flatMap((top) => linksIn(top, () => false)),
    ...around.flatMap((top) => linksIn(top, (name) => existsSync(join(root, "node_modules", name)))),
  ].filter((link) => inOtherWorktree(place, link)?.includes("node_modules") === false);
}

export const toolchain = ({ argv: [program = ""], files }: RunPlace): string[][] =>
  basename(program) === "node" || files.includes("package.json") ? [["node", "--version"]] : [];
