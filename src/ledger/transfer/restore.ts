import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import {
  badExport,
  CONTENT_TABLE,
  type ExportHeader,
  isRowOf,
  type Lines,
  readExport,
  recordIn,
  type Seal,
} from "../../core/export/export-format.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";
import { beginLoading, pagesOf } from "../../store/bulk.ts";
import { Loader } from "../../store/export-loader.ts";
import { FORMAT, tooNew } from "../../store/format.ts";
import { firstContradiction } from "../../store/integrity.ts";
import { upgradeFrom } from "../../store/migrations.ts";
import { requireOwner } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { loadSettings, saveSetting } from "../context/settings.ts";
import { toEntry } from "../entries/entries.ts";
import { indexWordsOf } from "../entries/indexing.ts";

/** An export that has been read through once, before the write lock was taken. */
export interface SealedExport extends ExportHeader, Seal {
  lines(): Lines;
  onRows: ChunkSink<number>;
}

const needsDatabase = () =>
  new VouchError(
    "not_allowed",
    "An export is restored straight into a database, not through a server.",
    "Set VOUCH_URL to postgres://USER@HOST/DATABASE, or run it where the ledger's file is.",
  );

export const restoreRows = defineOperation({
  summary: "Fill an empty ledger from an export (owner only)",
  effect: "write",
  isTraceless: true,
  input: () => z.strictObject({}),
  async handler(context, _, file: SealedExport | undefined) {
    const { db } = context;
    requireOwner(context, "restore an export");
    if (context.token || !file) throw needsDatabase();
    if (file.version > FORMAT) throw tooNew("export", file.version);
    const { restored_from } = await db.selectFrom("identity").selectAll().executeTakeFirstOrThrow();
    if (restored_from === file.sha256) {
      context.tell("ALREADY_RESTORED", "This ledger was restored from that export already. Nothing has changed.");
      return { imported: 0, skipped: file.tasks, rows: 0 };
    }
    await requireEmpty(context);
    await load(context, file);
    await db.updateTable("identity").set({ restored_from: file.sha256 }).execute();
    await settleOwner(context, file);
    return { imported: file.tasks, skipped: 0, rows: file.rows };
  },
});

/**
 * Merely setting a ledger up leaves settings, spaces and sessions in it. Those do not count, and the export's replace
 * them.
 */
async function requireEmpty({ db }: Context): Promise<void> {
  const content = await Promise.all([
    db.selectFrom("entries").select("id").where("type", "!=", "session").limit(1).execute(),
    ...(["runs", "reports", "model_calls"] as const).map((table) =>
      db.selectFrom(table).select("id").limit(1).execute(),
    ),
  ]);
  if (content.flat().length === 0) return;
  throw new VouchError(
    "conflict",
    "An export is restored only into an empty ledger, and this one is not.",
    "Use a new clone or database. To add its tasks to these, import what `vouch export --format csv` writes.",
  );
}

async function load(context: Context, file: SealedExport): Promise<void> {
  const { db } = context;
  const [loader, upgrade] = [new Loader(db, file.onRows), upgradeFrom(file.version)];
  await beginLoading(db);
  const { sha256 } = await readExport(file.lines(), async (line, number) => {
    if (isRowOf(CONTENT_TABLE, line)) return;
    for (const record of upgrade(recordIn(line, number))) await loader.add(record, number, line.length);
  });
  if (sha256 !== file.sha256) throw badExport("it changed while it was being read.");
  await loader.flush();
  const contradiction = await firstContradiction(db);
  if (contradiction !== null) throw badExport(contradiction);
  await indexAll(context).catch((error: unknown) => {
    // The loader knows that a column holds JSON, but not of what shape.
    throw error instanceof TypeError ? badExport("a task or entry in it has a value of the wrong shape.") : error;
  });
}

async function indexAll(context: Context): Promise<void> {
  for await (const entries of pagesOf(context.db, "entries")) {
    const isAsset = ({ type }: (typeof entries)[number]) => type === "asset";
    // Assets are indexed one at a time, since the text of one can be as long as a whole page of notes.
    for (const some of [entries.filter((entry) => !isAsset(entry)), ...entries.filter(isAsset).map((one) => [one])])
      await indexWordsOf(context, some.map(toEntry));
  }
}

/** A whole ledger keeps its owner. A partial export is owned by whoever restores it. */
async function settleOwner({ db, settings, tell }: Context, { scope }: ExportHeader): Promise<void> {
  const { owner } = await loadSettings(db);
  if (scope === "readable") tell("READABLE_ONLY", "That export holds only what its maker could read.");
  if (scope === "readable" || owner === null) await saveSetting(db, "owner", settings.owner);
  else if (owner !== settings.owner)
    tell("OWNER_RESTORED", `The ledger's owner is ${owner}, as in the export.`, "vouch config set owner NAME");
}
