import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { badExport, type Lines, readExport } from "../../core/export/export-format.ts";
import { decoderFor } from "../../core/input/decode.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withProgress } from "./progress.ts";

export interface Restored {
  format: "vouch-export";
  /** `imported` and `skipped` count tasks. All are skipped if the ledger was restored from this export before. */
  imported: number;
  skipped: number;
  /** The number of rows in all tables. */
  rows: number;
  dry_run: boolean;
}

/** Reads the file twice, so that a truncated or altered one is refused before the ledger is locked. */
export async function restoreLedger(
  workspace: Workspace,
  path: string,
  { dry_run = false }: { dry_run?: boolean | undefined } = {},
): Promise<Reply<Restored>> {
  const lines = () => linesIn(resolve(workspace.cwd, path), path);
  const sealed = await readExport(lines());
  const reply = await withProgress(workspace, sealed.rows, (onRows) =>
    workspace.ledger.call("restore_rows", {}, { measured: { ...sealed, lines, onRows }, rehearse: dry_run }),
  );
  return { format: "vouch-export", ...reply, dry_run };
}

/** Reads the lines however a shell or an editor saved them: with a byte-order mark, with CRLF, or as UTF-16. */
async function* linesIn(file: string, label: string): Lines {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let rest = "";
  for await (const bytes of chunksIn(file, label)) {
    // An export is ASCII, so any other byte is damage, which its checksum will show.
    decoder ??= decoderFor(bytes, { fatal: false });
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (rest.length > LIMITS.exportLineLength)
      throw badExport(`it has a line of over ${LIMITS.exportLineLength / MIB} MiB.`);
    yield lines.map((line) => line.trimEnd());
  }
  yield [rest.trimEnd()];
}

async function* chunksIn(file: string, label: string): AsyncIterable<Buffer> {
  const unreadable = (why: string, cause?: unknown) =>
    new VouchError("file_unreadable", `${label} ${why}.`, "Save what `vouch export` wrote in a file, and name that.", {
      cause,
    });
  try {
    if (!statSync(file).isFile()) throw unreadable("is not an ordinary file");
    yield* createReadStream(file);
  } catch (error) {
    if (error instanceof VouchError) throw error;
    throw unreadable(
      systemCode(error) === "ENOENT" ? "does not exist" : `cannot be read (${systemCode(error)})`,
      error,
    );
  }
}
