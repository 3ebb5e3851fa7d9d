import { mkdirSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { SecretMask } from "../../src/core/secrets/secrets.ts";
import { FileCache } from "../../src/doc-review/documents/file-cache.ts";
import { Freshness, movedTo } from "../../src/doc-review/results/freshness.ts";
import { Results } from "../../src/doc-review/results/results.ts";
import { sha256 } from "../../src/util/hash/hash.ts";

const GATE = { id: "own/one", sha256: "g1", watches: null };

/** A folder in which docs/a.md has passed the gate, whose model was also given `sources`. */
function reviewed(sources = {}) {
  const root = mkdtempSync(join(inject("scratch"), "notes-"));
  const look = () => new FileCache({ secrets: new SecretMask(), root, state: ".vouch/review" });
  const room = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const write = (path, text) => writeFileSync(room(path), text);
  for (const [path, text] of Object.entries({ "docs/a.md": "# A\n", ...sources })) write(path, text);
  const head = {
    note: "docs/a.md",
    "note-sha256": sha256("# A\n"),
    criterion: "review-gates/own/one.md",
    "criterion-sha256": GATE.sha256,
    sources: Object.fromEntries(Object.entries(sources).map(([path, text]) => [path, sha256(text)])),
    outcome: "pass",
    model: "judge",
  };
  new Results(look()).save(GATE.id, head, "All is well.");
  return {
    write,
    move: (from, to) => renameSync(join(root, from), room(to)),
    orphans: () => new Freshness(look()).orphans.map(({ note }) => note),
    standing(path, gate) {
      const shelf = look();
      const pair = { note: shelf.note(path), criterion: { ...GATE, ...gate } };
      const { state, changed, result } = new Freshness(shelf).of(pair);
      return { state, changed, from: result?.note };
    },
  };
}

const FRESH = { state: "fresh", changed: [], from: "docs/a.md" };
const MISSING = { state: "missing", changed: [], from: undefined };
const staleBy = (...changed) => ({ state: "stale", changed, from: "docs/a.md" });

test("a result is fresh while the note, the criterion and the sources are as they were", () => {
  const { write, standing } = reviewed({ "src/limit.js": "10", note: "A file may have any name." });
  expect(standing("docs/a.md")).toEqual(FRESH);
  expect(standing("docs/a.md", { id: "own/two" })).toEqual(MISSING);
  expect(standing("docs/a.md", { sha256: "g2" })).toEqual(staleBy("criterion"));
  write("src/limit.js", "20");
  expect(standing("docs/a.md")).toEqual(staleBy("src/limit.js"));
  write("docs/a.md", "# B\n");
  expect(standing("docs/a.md")).toEqual(staleBy("note", "src/limit.js"));
});

test("a moved note keeps its result while its text and the gate are the same, and a copy gets none", () => {
  const { write, move, standing, orphans } = reviewed();
  expect(standing("docs/a.md")).toEqual(FRESH);
  write("docs/copy.md", "# A\n");
  expect([standing("docs/copy.md"), orphans()]).toEqual([MISSING, []]);
  move("docs/a.md", "docs/b.md");
  expect([standing("docs/b.md"), orphans()]).toEqual([FRESH, ["docs/a.md"]]);
  expect(standing("docs/b.md", { sha256: "g2" })).toEqual(MISSING);
  write("docs/b.md", "# B\n");
  expect(standing("docs/b.md")).toEqual(MISSING);
});

test("a moved note keeps its result only if its links lead to the same texts", () => {
  const { move, standing } = reviewed({ "docs/limit.js": "10" });
  move("docs/a.md", "guide/a.md");
  expect(standing("guide/a.md")).toEqual(MISSING);
  move("docs/limit.js", "guide/limit.js");
  expect(standing("guide/a.md")).toEqual(FRESH);
  expect(movedTo("guide/a.md", { note: "docs/a.md" })).toEqual({ note: "guide/a.md", sources: {} });
});
