import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { VouchError } from "../../../core/errors/errors.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import type { Reply } from "../../../core/operation/operation.ts";
import { pathFrom, unlessDiskFails } from "../../../system/files/files.ts";
import { projectFacts } from "../../facts/project-checks.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Imported } from "../import.ts";
import type { ImportInput } from "../index.ts";
import { requireNoConflict, type TextFile, tooLarge } from "../text-file.ts";
import type { PlanFile } from "./formats.ts";

/** The ledger reads the plan itself, since it must read it again whenever it compares a task with its passage. */
export async function importPlan(
  workspace: Workspace,
  { file, path: place }: PlanFile,
  { path: _, encoding: __, date_order, statuses, dry_run = false, ...placement }: ImportInput,
): Promise<Reply<Imported>> {
  if (date_order || statuses) {
    const option = date_order ? "--date-order" : "--status";
    throw new VouchError("invalid_input", `${option} does not go with a plan.`, "Leave it out.");
  }
  const real = (path: string) => unlessDiskFails(() => realpathSync.native(path));
  const top = workspace.checkout?.root ?? workspace.cwd;
  const root = real(top) ?? top;
  // A pipe that has a name, such as /dev/fd/63, is no place to cite.
  const found = place === "-" ? undefined : real(place);
  const input = {
    path: found && existsSync(found) && !found.startsWith("/dev/") ? pathFrom(root, found) : null,
    text: textOf(file),
    checks: (await projectFacts(workspace))?.declared.map(({ name }) => name) ?? [],
    ...placement,
  };
  for (let missing: string[] | undefined; ; ) {
    const reply = await workspace.ledger.call("import_plan", { ...input, missing }, { rehearse: dry_run });
    if ("look_for" in reply) missing = reply.look_for.filter((path) => !existsSync(resolve(root, path)));
    else {
      const { already_imported, ...added } = reply;
      const skipped = already_imported - added.updated.length;
      const skipped_because = skipped > 0 ? { already_imported: skipped } : {};
      return { format: "plan", dry_run, ...added, skipped, skipped_because, other_fields: [] };
    }
  }
}

function textOf(file: TextFile): string {
  let [text, bytes] = ["", 0];
  for (const piece of file.pieces()) {
    text += piece;
    bytes += Buffer.byteLength(piece);
    if (bytes > LIMITS.planBytes) throw tooLarge(`The plan ${file.name}`, LIMITS.planBytes);
  }
  // A marker inside a code block is an example.
  const outsideCode = text.replace(/^(```|~~~)[\s\S]*?(?:^\1|(?![\s\S]))/gm, (code) => code.replace(/.+/g, ""));
  requireNoConflict({ name: file.name, pieces: () => [outsideCode] });
  return text;
}
