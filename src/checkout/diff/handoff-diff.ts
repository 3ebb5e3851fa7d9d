import type { FileDiff, StoredFile } from "../../core/measurement/file-diff.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compareFiles } from "./file-diff.ts";

function counted(file: FileDiff): StoredFile {
  const count = (sign: string) => file.lines.filter((line) => line.startsWith(sign)).length;
  return { ...file, added: count("+"), removed: count("-"), cut: 0 };
}

/** Compares the content that is about to be handed off, and returns its location with the size of the change. */
export async function withSize(workspace: Workspace, code: CodeLocation): Promise<CodeLocation> {
  const files: StoredFile[] = [];
  for await (const file of compareFiles(workspace, code.changes.slice(0, 3000))) files.push(counted(file));
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);
  return files.length < code.changes_total ? code : { ...code, added: total("added"), removed: total("removed") };
}
