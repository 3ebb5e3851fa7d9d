import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { listOf, name, spaceName, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { count, hash } from "../../core/input/measured-fields.ts";
import { validate } from "../../core/input/validate.ts";
import { roleIn, writes } from "../../core/operation/roles.ts";
import { columnsOf, isTable, type Table } from "../../store/catalogue.ts";
import { Loader } from "../../store/export-loader.ts";
import { firstContradiction } from "../../store/integrity.ts";
import { notAllowed } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { ensureSpace, enterSpace, spaceOf } from "../membership/membership.ts";
import { adjustments } from "./adjust.ts";
import { NewIds } from "./new-ids.ts";
import { forgetOwnParts, requireBringer, rowsInParts, tooLarge } from "./parts.ts";
import { sourceFields } from "./plan.ts";
import { type Arrival, rewritten } from "./rewrite.ts";
import { BROUGHT, type PackedRow } from "./rows.ts";
import { setParents, settleEntries, settleTasks } from "./settle.ts";

const broughtInput = () =>
  z.strictObject({
    ...sourceFields(),
    /** The caller's name in that ledger, and its highest number of each type. */
    self: name(),
    last: z.record(name(), count),
    spaces: listOf(z.strictObject({ name: spaceName(), about: text(LIMITS.lineLength) }), LIMITS.pageItems),
    /** The one space that everything goes to instead. */
    space: z.optional(spaceName()),
    attempt: hash,
    parts: count,
  });

type BroughtInput = z.output<ReturnType<typeof broughtInput>>;

const unusable = (why: string, cause?: unknown) =>
  new VouchError(
    "invalid_input",
    `The clone's own ledger cannot be brought: ${why}`,
    "Use the same version of Vouch as the server. To examine that ledger: vouch connect --forget && vouch doctor",
    { cause },
  );

export const addBrought = defineOperation({
  summary: "Add the rows of a clone's own ledger that are not here yet, under new ids",
  effect: "write",
  input: broughtInput,
  async handler(context, input) {
    requireBringer(context);
    const spaces = await openSpaces(context, input);
    if (input.parts === 0) return {};
    const spaceFor = (old: unknown) => spaces.find((space) => space === old) ?? spaces[0] ?? "";
    const arrival = { context, ids: new NewIds(input.last), self: input.self, spaceFor };
    await add(arrival, input).catch((error: unknown) => {
      const isMisshapen = error instanceof TypeError || error instanceof SyntaxError;
      throw isMisshapen ? unusable("a row has a value of the wrong shape.", error) : error;
    });
    await forgetOwnParts(context);
    return {};
  },
});

async function openSpaces(context: Context, { spaces, space }: BroughtInput): Promise<string[]> {
  const { db, token, settings } = context;
  const wanted = space === undefined ? spaces : [{ name: await spaceOf(context, space), about: "" }];
  if (wanted.length === 0) throw unusable("it names no space.");
  for (const { name, about } of wanted) {
    if (token && !writes(roleIn(token.roles, name)))
      throw notAllowed(
        `Your token cannot write in the space ${name}.`,
        `Ask ${settings.owner} for another, or bring everything into one space: vouch connect --bring --space NAME`,
      );
    await ensureSpace(db, name, about);
    await enterSpace(context, name);
  }
  return wanted.map(({ name }) => name);
}

async function add(arrival: Arrival, { ledger, since, attempt, parts }: BroughtInput): Promise<void> {
  const { context, ids } = arrival;
  const { db, caller, now } = context;
  await ids.assign(context, { ledger, since }, checked(rowsInParts(context, attempt, parts)));

  const parents = new Map<number, number>();
  const adjust = adjustments(arrival, parents);
  const loader = new Loader(db, () => {}, unusable);
  let [line, current] = [0, "" as Table];
  for await (const packed of rowsInParts(context, attempt, parts)) {
    const { table } = packed;
    line++;
    // An adjustment may read the tables before its own.
    if (table !== current) await loader.flush();
    current = table;
    const comes = ids.comes(packed);
    if (!comes && table !== "tasks") continue;
    const row = rewritten(arrival, packed);
    const changes = await (adjust[table] ?? (() => ({})))(row, packed.row);
    if (!comes || !changes) continue;
    const stored = encoded(table, { ...row, ...changes });
    await loader.add({ table, row: stored }, line, Object.values(stored).join().length);
  }
  for (const id of ids.added)
    await loader.add({ table: "former_ids", row: { ...id, ledger, bringer: caller.name, at: now } }, line, 0);
  await loader.flush();

  await setParents(context, parents);
  await settleTasks(context, ids);
  const contradiction = await firstContradiction(db);
  if (contradiction !== null) throw unusable(contradiction);
  await settleEntries(context, ids);
}

async function* checked(rows: AsyncIterable<PackedRow>): AsyncGenerator<PackedRow> {
  const schemas = new Map(Object.entries(BROUGHT).map(([table, shape]) => [table, shape && z.object(shape)]));
  let total = 0;
  for await (const packed of rows) {
    if (++total > LIMITS.broughtRows) throw tooLarge();
    const schema = isTable(packed.table) && schemas.get(packed.table);
    if (!schema) throw unusable(`row ${total} is of a table that is not brought.`);
    const parsed = validate(schema, packed.row, (keys) => [packed.table, ...keys].join("."));
    if ("problem" in parsed) throw unusable(parsed.problem.message);
    yield packed;
  }
}

function encoded(table: Table, row: PackedRow["row"]): PackedRow["row"] {
  for (const { name, kind } of columnsOf(table))
    if (kind === "json" && row[name] !== null) row[name] = JSON.stringify(row[name]);
  return row;
}
