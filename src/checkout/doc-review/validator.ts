import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Layout } from "../../doc-review/documents/layout.ts";
import type { Validator } from "../../doc-review/review-runs/review-context.ts";
import { neverSearched } from "../../ecosystems/index.ts";
import { pathFrom } from "../../system/files/files.ts";
import { LineSplitter } from "../../system/process/line-splitter.ts";
import { runProcess } from "../../system/process/process.ts";
import { stopIfKilled } from "../../system/process/watchdog.ts";
import { ContentStore } from "../content/content-store.ts";
import { linkDependencies } from "../content/installed-dependencies.ts";
import { inScratchCopy, inScratchFolder } from "../content/scratch.ts";
import { commandWords, DEFAULT_TIMEOUT, loadProject } from "../project/project.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";

const KEPT_LINES = 5000;

/**
 * Offers the command that `[review]` declares as `validate`. Like a check, it comes only from the checkout's vouch.toml and runs
 * without a shell. It runs in a copy, since the user's file may hold no text that they have not approved.
 */
export async function withValidator<T>(
  workspace: Workspace,
  layout: Layout,
  note: string,
  use: (validator: Validator | undefined) => Promise<T>,
): Promise<T> {
  const { validate } = loadProject(layout.root).review;
  if (validate === undefined) return use(undefined);
  const path = note.replace(/^-/, "./-");
  const argv = commandWords("review.validate", validate).map((word) => word.replaceAll("{note}", () => path));
  return inCopy(workspace, layout, note, (root) =>
    use((bytes) => {
      writeFileSync(join(root, note), bytes);
      return run(workspace, layout, argv, root);
    }),
  );
}

/** In git, the copy is the one that a check would get. The note is a file of the copy's own, also where git ignores it. */
async function inCopy<T>(
  { checkout, env }: Workspace,
  layout: Layout,
  note: string,
  use: (root: string) => Promise<T>,
): Promise<T> {
  function makeRoom(root: string): void {
    mkdirSync(dirname(join(root, note)), { recursive: true });
    rmSync(join(root, note), { force: true });
  }
  const repository = checkout?.repository;
  if (!repository)
    return inScratchFolder(layout, (root) => {
      makeRoom(root);
      copyFolder(layout, note, root);
      return use(root);
    });
  const store = new ContentStore(repository, env);
  const { snapshot } = await scanCheckout(repository, env, false);
  return inScratchCopy(repository, store, await store.keep(snapshot), async (copy) => {
    makeRoom(copy.root);
    await linkDependencies(repository, copy, env);
    return use(copy.root);
  });
}

/** Copies all but the note and the state of reviews. Installed packages are linked. */
function copyFolder({ root, state }: Layout, note: string, copy: string): void {
  function filter(source: string, target: string): boolean {
    const isLinked = neverSearched().includes(basename(source)) && !existsSync(target);
    if (isLinked) symlinkSync(source, target, "junction");
    return !isLinked && ![state, note].includes(pathFrom(root, source));
  }
  cpSync(root, copy, { recursive: true, verbatimSymlinks: true, filter });
}

async function run(
  { env, signal }: Workspace,
  { secrets }: Layout,
  argv: string[],
  cwd: string,
): ReturnType<Validator> {
  const streams: string[][] = [];
  const sink = () => {
    const lines: string[] = [];
    streams.push(lines);
    return new LineSplitter(secrets, (line) => void (lines.length < KEPT_LINES && lines.push(line)));
  };
  const watchdog = stopIfKilled([]);
  const { exitCode, stoppedBy } = await runProcess(
    { argv, cwd, env },
    { timeoutMs: DEFAULT_TIMEOUT, signal, sink, onStart: watchdog.follow },
  )
    .catch((error: unknown) => {
      if (!(error instanceof VouchError)) throw error;
      throw new VouchError(
        error.code,
        `The validator ${error.message}`,
        "Install it, or correct review.validate in vouch.toml.",
      );
    })
    .finally(watchdog.callOff);
  if (stoppedBy !== null || exitCode === null)
    throw new VouchError(
      "interrupted",
      "The validator did not come to its end.",
      "Repeat the command. The run's answers stay.",
    );
  return { exitCode, lines: streams.flat().map((line) => line.replaceAll(cwd, ".")) };
}
