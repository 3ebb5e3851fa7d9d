import { VouchError } from "../../core/errors.ts";
import type { Outlet, Reply } from "../../core/operation.ts";
import type { TaskRecord } from "../../ledger/transfer/export-tasks.ts";
import type { Workspace } from "../workspace.ts";
import { CSV_HEADER, csvLine } from "./csv.ts";
import { destinationOf, fillFile } from "./destination.ts";
import { taskFolder } from "./markdown.ts";
import { withProgress } from "./progress.ts";

export interface Exported {
  format: "jsonl" | "markdown" | "csv";
  /** Null where it was not written to a path. */
  output: string | null;
  tasks: number;
}

export async function exportLedger(
  workspace: Workspace,
  { format = "jsonl", output }: { format?: Exported["format"] | undefined; output?: string | undefined },
): Promise<Reply<Exported>> {
  const { tasks, notices } = await (format === "markdown"
    ? writeMarkdown(workspace, output)
    : writeText(workspace, output, (write) => (format === "csv" ? writeCsv : writeRows)(workspace, write)));
  return { format, output: output ?? null, tasks, notices };
}

function writeText<T>(workspace: Workspace, output: string | undefined, fill: (write: Outlet<string>) => Promise<T>) {
  if (output !== undefined) return fillFile(destinationOf(workspace, output, "file"), fill);
  if (workspace.write) return fill(workspace.write);
  throw new VouchError("invalid_input", "An export does not fit in a JSON reply.", "Name a file: --output FILE");
}

export function writeRows(workspace: Workspace, write: Outlet<string>, input: { whole?: boolean } = {}) {
  return withProgress(workspace, undefined, (advance) =>
    workspace.ledger.call("export_rows", input, {
      async measured(text) {
        await write(text);
        await advance(text.split("\n").length - 1);
      },
    }),
  );
}

function writeTasks(workspace: Workspace, to_publish: boolean, write: Outlet<TaskRecord[]>) {
  return withProgress(workspace, undefined, (advance) =>
    workspace.ledger.call(
      "export_tasks",
      { to_publish },
      {
        async measured(tasks) {
          await write(tasks);
          await advance(tasks.length);
        },
      },
    ),
  );
}

async function writeCsv(workspace: Workspace, write: Outlet<string>) {
  // It waits for the first tasks, so that a refusal prints nothing.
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
  const folder = taskFolder(destinationOf(workspace, output, "folder"));
  const reply = await writeTasks(workspace, true, (tasks) => tasks.forEach(folder.put));
  folder.dropOthers();
  return reply;
}
