import fc from "fast-check";
import { expect, test } from "vitest";
import { VouchError } from "../../../src/index.ts";
import { TABLES } from "../../../src/store/catalogue.ts";
import { ON_POSTGRES, postgresTeam, team } from "../../support/team.ts";
import { set, workOf } from "../../support/work.ts";
import { exportOf, fillEveryTable, recordsIn, restore } from "./ledgers.ts";

const AWKWARD = [
  "é",
  "É",
  "日本",
  "😀",
  "\u2028",
  '"',
  "'",
  "\\",
  "\\u0000",
  "%",
  "a b",
  "Z",
  "z",
  "-",
  "1e5",
  "\ufffd",
];
const words = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 5 }).map((parts) => `w${parts.join("")}`);
const task = fc.integer({ min: 3, max: 8 }).map((number) => `T-${number}`);

const STEPS = [
  (who, text) => who.add(text, { labels: [text, text.toUpperCase()], checks: [] }),
  (who, text, id) => who.add(text, { parent: id, description: `${text}\n\t${text}`, group: "security" }),
  (who, text, id) => who.add(text, { after: [id], definition: "upgrade" }),
  (who, text, id) => who.edit(id, { title: text, labels: [text] }),
  (who, _, id) => who.start(id),
  (who, text, id) => who.start(id).then(() => who.done(id, { handoff_notes: text })),
  (who, text, id) => who.move(id, "cancelled", text),
  (who, text, id) => who.note(text, { task: id, trail: { why: text } }),
  (who, text) => who.note(text, { replaces: "note:1" }),
  (who, text) => who.say(text, { mentions: ["agent-2"] }),
  (who, text) => who.set(`groups.${text}`, "dev"),
  (who, text) => who.call("write_file", { path: "plan.md", content: text }),
  (who, text, id) => workOf(who, id).edit(set("", { [text]: [text, 0.1] })),
];

const step = fc.tuple(fc.nat(STEPS.length - 1), fc.constantFrom("dev", "dev", "one", "two"), words, task);

test("a random ledger goes through PostgreSQL and back to the same export", ON_POSTGRES, async () => {
  const ledgers = fc.tuple(fc.infiniteStream(words), fc.array(step, { minLength: 40, maxLength: 60 }));
  const survives = fc.asyncProperty(ledgers, async ([texts, steps]) => {
    const first = team();
    await fillEveryTable(first, { text: () => texts.next().value });
    for (const [index, who, text, id] of steps) {
      // A random step is often one that the ledger refuses.
      await STEPS[index](first[who], text, id).catch((error) => {
        if (!(error instanceof VouchError) || error.code === "internal") throw error;
      });
    }
    const text = await exportOf(first);
    expect([...new Set(recordsIn(text).map(({ table }) => table))]).toEqual([...TABLES, "content"]);

    const [second, third] = [await postgresTeam(), team()];
    second.pass(60);
    await restore(second, text);
    await restore(third, await exportOf(second));
    expect(await exportOf(third)).toBe(text);
    for (const table of TABLES) {
      const rowsIn = async ({ sql }) => (await sql(`select * from ${table}`)).map((row) => JSON.stringify(row)).sort();
      expect(await rowsIn(third), table).toEqual(await rowsIn(first));
    }
    for (const query of ["w*", "日本", "size", "kind:session agent"])
      for (const copy of [second, third]) expect(await copy.dev.find(query)).toEqual(await first.dev.find(query));
  });
  await fc.assert(survives, { seed: 7, numRuns: 3, endOnFailure: true });
});
