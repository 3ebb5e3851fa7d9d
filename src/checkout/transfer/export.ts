import { OutputClosed, VouchError } from "../../core/errors/errors.ts";
import type { ChunkSink, Reply } from "../../core/operation/operation.ts";
import type { TaskRecord } from "../../ledger/transfer/export-tasks.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CSV_HEADER, csvLine } from "./csv.ts";
import { fillFile, outputPath, resolveDestination } from "./destination.ts";
import { requireReplaceable } from "./earlier-export.ts";
import { withContent } from "./export-content.ts";
import { taskFolder } from "./markdown-folder.ts";
import { withProgress } from "./progress.ts";

export interface Exported {
  format: "jsonl" | "markdown" | "csv";
  /** Is null if it was not written to a path. */
  output: string | null;
  tasks: number;
}

export async function exportLedger(
  workspace: Workspace,
  input: { format?: Exported["format"] | undefined; output?: string | undefined },
): Promise<Reply<Exported>> {
  const output = outputPath(input.output);
  // A .csv file gets CSV, or a file that is shared as a spreadsheet would hold the whole ledger, private notes and all.
  const format = input.format ?? (/\.csv$/i.test(output ?? "") ? "csv" : "jsonl");
  const { tasks, notices } = await (format === "markdown"
    ? writeMarkdown(workspace, output)
    : writeText(workspace, output, (write) => (format === "csv" ? writeCsv : streamRows)(workspace, write)));
  return { format, output: output ?? null, tasks, notices };
}

type Written = Reply<Pick<Exported, "tasks">>;

function unlessReaderLeft(error: unknown): Written {
  if (error instanceof OutputClosed) return { tasks: 0, notices: [] };
  throw error;
}

async function writeText(
  workspace: Workspace,
  output: string | undefined,
  fill: (write: ChunkSink<string>) => Promise<Written>,
) {
  if (output !== undefined) {
    const file = resolveDestination(workspace, output, "file");
    await requireReplaceable(workspace, file, output);
    return fillFile(file, fill);
  }
  if (workspace.write) return fill(workspace.write).catch(unlessReaderLeft);
  throw new VouchError("invalid_input", "An export does not fit in a JSON reply.", "Name a file: --output FILE");
}

/** The ledger ends an export quietly when its sink fails, so the failure is saved and thrown here. */
function receive<Part, Result extends { complete: boolean }>(
  workspace: Workspace,
  call: (sink: ChunkSink<Part>) => Promise<Result>,
  write: ChunkSink<Part>,
  rowsIn: (part: Part) => number,
): Promise<Result> {
  return withProgress(workspace, undefined, async (advance) => {
    let failure: unknown;
    const reply = await call(async (part) => {
      try {
        await write(part);
        await advance(rowsIn(part));
      } catch (error) {
        failure = error;
        throw error;
      }
    });
    if (reply.complete) return reply;
    throw failure ?? new VouchError("interrupted", "The export was cut off before its end.", "Run it again.");
  });
}

export function streamRows(workspace: Workspace, write: ChunkSink<string>, input: { whole?: boolean } = {}) {
  const call = (measured: ChunkSink<string>) => workspace.ledger.call("export_rows", input, { measured });
  return withContent(workspace, write, (sink) => receive(workspace, call, sink, (text) => text.split("\n").length - 1));
}

function writeTasks(workspace: Workspace, to_publish: boolean, write: ChunkSink<TaskRecord[]>) {
  const call = (measured: ChunkSink<TaskRecord[]>) =>
    workspace.ledger.call("export_tasks", { to_publish }, { measured });
  return receive(workspace, call, write, ({ length }) => length);
}

async function writeCsv(workspace: Workspace, write: ChunkSink<string>) {
  // The header goes out with the first tasks, so that a refusal prints nothing.
  let header = CSV_HEADER;
  const reply = await writeTasks(workspace, false, async (tasks) => {
    await write(header + tasks.map(csvLine).join(""));
    header = "";
  });
  if (header) await write(header);
  return reply;
}

async function writeMarkdown(workspace: Workspace, output: string | undefined) {
  if (output === undefined)
    throw new VouchError("invalid_input", "Markdown is a file for each task.", "Name their folder: --output DIR");
  const folder = await taskFolder(workspace, resolveDestination(workspace, output, "folder"));
  const reply = await writeTasks(workspace, true, (tasks) => tasks.forEach(folder.put));
  folder.dropOthers();
  return reply;
}
