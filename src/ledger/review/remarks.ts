import * as z from "zod/mini";
import { described, filled, line, listOf, optional, positive } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Remark } from "../../core/task/remark.ts";
import { clip, unique } from "../../util/text/text.ts";
import { numberLines } from "../../util/text/unified-diff.ts";
import type { Context } from "../context/context.ts";
import { storedFiles } from "../diff/stored-diff.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";

const remark = () =>
  z.strictObject({
    path: described(filled(LIMITS.lineLength), "The file, from the top of the repository"),
    line: described(positive(), "The line's number"),
    side: optional(z.enum(["new", "old"]), "`old` for a line that was removed, with the number that it had"),
    message: described(line(), "What is wrong there"),
  });

export const remarksField = () =>
  optional(listOf(remark(), LIMITS.remarks), "Remarks on lines, which can stand in for the reason");

export type GivenRemark = z.output<ReturnType<typeof remark>>;

const QUOTED_LENGTH = 200;

/** Gives each remark the text of its line, since the number means little once the file has been edited. */
export async function withLineTexts(
  context: Context,
  task: Task,
  handoff: Handoff | null,
  given: readonly GivenRemark[],
): Promise<Remark[]> {
  const files = (given.length > 0 && handoff && (await storedFiles(context, task, handoff.id))) || [];
  const linesOf = (path: string) => numberLines(files.find((file) => file.path === path)?.lines ?? []);
  const lines = new Map(unique(given.map(({ path }) => path)).map((path) => [path, linesOf(path)]));
  return given.map(({ path, line, side = "new", message }) => {
    const found = lines.get(path)?.find((one) => one[side] === line);
    return { path, line, side, message, text: found ? clip(found.text.trim(), QUOTED_LENGTH) : null };
  });
}
