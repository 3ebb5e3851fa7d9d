import { expect, test } from "vitest";
import { parseTime } from "../../src/core/input/duration.ts";
import { refsNamedIn } from "../../src/core/input/refs.ts";
import { VouchError } from "../../src/index.ts";
import { parseQuery } from "../../src/ledger/search/query.ts";
import { applyDelta } from "../../src/util/text/delta.ts";
import { deltaBetween } from "../../src/util/text/make-delta.ts";

function seeded(seed) {
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

const faultOf = (query) => {
  try {
    return parseQuery(query) && null;
  } catch (error) {
    return error;
  }
};

test.each([
  ['deploy "dev only', /never closed, at character 8: deploy ▶"dev only$/, /Close it/],
  ["a form:me", /no qualifier form:, at character 3/, /Did you mean from:/],
  ["npm run test:unit", /no qualifier test:/, /quote it: "test:unit"/],
  ["kind: decision", /kind: needs a value, at character 1/, /no space/],
  ["kind:a,", /needs a value/, /kind:decision/],
  ["a| ", /needs a word on each side, at character 2/, /a\|b/],
  ["|a", /needs a word on each side, at character 1/, /a\|b/],
  ["a|kind:task", /beside a \|, at character 3/, /kind:fact,plan/],
  ["x ".repeat(51), /50 terms/, /quotes/],
])("%j is refused, with its place and what would work", (query, message, hint) => {
  expect(faultOf(query)).toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
});

test("ids, URLs, paths in code and flags are words, not qualifiers or negations", () => {
  const terms = parseQuery("note:42 https://example.com/a std::vec error: --force file:a.md");
  expect(terms.map(({ negated, phrases }) => !negated && phrases[0].words.join(" "))).toEqual([
    "note 42",
    "https example com a",
    "std vec",
    "error",
    "force",
    "file a md",
  ]);
});

test("a qualifier's value may start with a slash", () => {
  expect(parseQuery("name:/api/users* -ref:/etc/hosts state::new")).toMatchObject([
    { qualifier: "name", values: ["/api/users*"] },
    { qualifier: "ref", values: ["/etc/hosts"], negated: true },
    { phrases: [{ words: ["state", "new"] }] },
  ]);
});

test("any query is either read or refused", () => {
  const random = seeded(7);
  const pieces = ['"', "“", "-", "|", ",", "*", ":", " ", "a", "kind", "kind:", "to:", "é", "😀", "\\", "note:1"];
  for (let round = 0; round < 5000; round++) {
    const query = Array.from({ length: random(10) }, () => pieces[random(pieces.length)]).join("");
    const fault = faultOf(query);
    if (fault) expect(fault, query).toBeInstanceOf(VouchError);
  }
});

test("prose names sources by id and by path", () => {
  const prose =
    "See note:4, (T-2), task:3 and chronicle:1. In `docs/spec.md:12`, file:Makefile or asset:a/b.md#top; not e.g. 1.5, AT-7, a@b.org or https://x.org/a.html.";
  expect(refsNamedIn(prose)).toEqual([
    "note:4",
    "T-2",
    "T-3",
    "chronicle:1",
    "docs/spec.md",
    "file:Makefile",
    "asset:a/b.md",
  ]);
});

test("a date that does not exist is no time", () => {
  expect(["2026-02-30", "2026-13-01", "2026-03-01T25:00", "03/01/2026"].map(parseTime)).toEqual(
    Array(4).fill(undefined),
  );
  expect(parseTime("2026-03-01 14:00+02:00")).toBe(Date.UTC(2026, 2, 1, 12));
});

test("a delta rebuilds the other text exactly", () => {
  const random = seeded(3);
  const text = () =>
    Array.from({ length: random(30) }, () => ["a\n", "b\n", "😀", "\n", "c", "\r\n"][random(6)]).join("");
  for (let round = 0; round < 500; round++) {
    const [base, target] = [text(), text()];
    expect(applyDelta(base, deltaBetween(base, target))).toBe(target);
  }
});
