import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { ImportFormat } from "../../core/import/import-formats.ts";
import { knownEncoding } from "../../core/input/decode.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { OF_INPUT, withTexts } from "../../core/secrets/in-values.ts";
import { TASK_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import type { Added } from "../../ledger/import/add-imported.ts";
import type { Content, FedTasks, SentTasks } from "../../ledger/import/input.ts";
import type { PlanChanges } from "../../ledger/plans/import-plan.ts";
import { plural, quoted } from "../../util/text/text.ts";
import { projectFacts } from "../facts/project-checks.ts";
import { type Restored, restoreLedger } from "../transfer/restore.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { contentsOf, indexBacklog } from "./backlog-index.ts";
import type { Backlog, SkipReason } from "./foreign-task.ts";
import { openBacklog } from "./formats/formats.ts";
import type { ImportInput } from "./index.ts";
import { wordKey } from "./vocabulary.ts";

export interface Imported extends Omit<Added, "already_imported">, Partial<PlanChanges> {
  format: ImportFormat;
  dry_run: boolean;
  skipped: number;
  skipped_because: Partial<Record<SkipReason | "already_imported", number>>;
  /** The fields that Vouch has no place for, which `show` lists with each task's origin. */
  other_fields: { name: string; tasks: number }[];
}

export async function importTasks(workspace: Workspace, input: ImportInput): Promise<Reply<Imported | Restored>> {
  const backlog = openBacklog(workspace.cwd, input.path, input.encoding && knownEncoding(input.encoding));
  if (backlog.format === "vouch-export") return restoreLedger(workspace, backlog.path, requireNoOptions(input));
  if (backlog.format === "plan") return (await import("./formats/plan.ts")).importPlan(workspace, backlog, input);
  try {
    return await importBacklog(workspace, backlog, input);
  } finally {
    workspace.onProgress?.({ type: "transferred" });
  }
}

/** An export is restored unchanged, so the options that place or interpret tasks are refused. */
function requireNoOptions({ path, dry_run, ...options }: ImportInput): Pick<ImportInput, "dry_run"> {
  const [option] = Object.entries(options).find(([, value]) => value !== undefined) ?? [];
  if (option)
    throw new VouchError("invalid_input", `${option} does not go with an export.`, "It is restored as it is.");
  if (path === "-")
    throw new VouchError(
      "invalid_input",
      "An export is checked before it is restored, so it must be a file.",
      "Save it, and name that.",
    );
  return { dry_run };
}

async function importBacklog(
  workspace: Workspace,
  backlog: Backlog,
  { path: _, encoding: __, date_order, statuses = [], dry_run = false, ...placement }: ImportInput,
): Promise<Reply<Imported>> {
  const { ledger, signal, onProgress, isServed } = workspace;
  function advance(stage: "reading" | "writing", done: number, total?: number): void {
    if (signal?.aborted) throw new VouchError("interrupted", "The import was interrupted.", "Nothing was imported.");
    onProgress?.({ type: "transferring", stage, unit: "tasks", done, total });
  }

  const checks = (await projectFacts(workspace))?.declared.map(({ name }) => name) ?? [];
  const conventions = {
    dateOrder: date_order,
    statuses: new Map(statuses.map(parseStatusWord)),
    now: workspace.clock(),
  };
  const index = await indexBacklog(backlog, conventions, (done) => advance("reading", done));
  index.readers.requireSettledBy(placement);
  const { outlines } = index;
  const { maskProse } = await workspace.secrets();
  async function* contents(): AsyncGenerator<Content> {
    let done = 0;
    for await (const content of contentsOf(backlog, index)) {
      advance("writing", ++done, outlines.length);
      yield withTexts(content, OF_INPUT, maskProse);
    }
  }

  const tasks = isServed() ? await forOneRequest({ outlines, contents }) : { outlines, contents };
  const { already_imported, notices, ...added } = await ledger.call(
    "add_imported",
    { source: backlog.format, tasks, checks, dry_run, ...placement },
    { rehearse: dry_run },
  );
  const skipped_because = { ...index.skipped, ...(already_imported > 0 && { already_imported }) };
  return {
    format: backlog.format,
    dry_run,
    ...added,
    skipped: Object.values(skipped_because).reduce((sum, count) => sum + count, 0),
    skipped_because,
    other_fields: [...index.otherFields].map(([name, tasks]) => ({ name, tasks })),
    problems: [...added.problems, ...index.problems.listed].slice(0, LIMITS.importProblems),
    problems_total: added.problems_total + index.problems.total,
    notices: [...(backlog.notices ?? []), ...[...index.dropped].map(leftBehind), ...notices],
  };
}

const leftBehind = ([what, tasks]: [string, number]): Notice => ({
  code: "NOT_IMPORTED",
  message: `Left behind, of ${plural(tasks, "task")}: ${what}.`,
});

function parseStatusWord(pair: string): [string, TaskStatus] {
  const at = pair.lastIndexOf("=");
  const status = TASK_STATUSES.find((known) => at > 0 && known === pair.slice(at + 1).trim());
  if (status) return [wordKey(pair.slice(0, at).trim()), status];
  const hint = `Write it as "In QA=review", with one of: ${TASK_STATUSES.join(", ")}.`;
  throw new VouchError("invalid_input", `${quoted(pair)} does not say what a status means.`, hint);
}

/** Collects the tasks for a server. An import is one transaction and so one request, whose size is limited. */
async function forOneRequest({ outlines, contents: feed }: FedTasks): Promise<SentTasks> {
  const refusal = new VouchError(
    "too_large",
    `Through a server, an import takes ${LIMITS.servedImportTasks} tasks and ${LIMITS.servedImportBytes / MIB} MiB.`,
    "Split the file. Or import it where the server runs, which has no such limit, with the server's own VOUCH_URL.",
  );
  if (outlines.length > LIMITS.servedImportTasks) throw refusal;
  const contents: Content[] = [];
  let bytes = Buffer.byteLength(JSON.stringify(outlines));
  for await (const content of feed()) {
    bytes += Buffer.byteLength(JSON.stringify(content));
    if (bytes > LIMITS.servedImportBytes) throw refusal;
    contents.push(content);
  }
  return { outlines, contents };
}
