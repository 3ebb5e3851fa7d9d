import fc from "fast-check";
import { expect, test } from "vitest";
import { lossesIn } from "../../src/core/input/parse-json.ts";
import { calculate } from "../../src/core/work/calc.ts";
import { hashQuotation, nearestPassage, placesByHash } from "../../src/core/work/quotation.ts";
import { applyPatch, patchBetween } from "../../src/util/json/patch.ts";

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(0, 1.5, "a", '"\\', null, true),
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom("a", "b", "2", "10", "toString"), tie("json")),
  ),
}));

test("a stored patch rebuilds the other value exactly, key order included", () => {
  const rebuilds = fc.property(json, json, (from, to) => {
    const patch = patchBetween(from, to);
    expect(JSON.stringify(patch ? applyPatch(from, JSON.parse(JSON.stringify(patch))) : from)).toBe(JSON.stringify(to));
  });
  fc.assert(rebuilds, { seed: 1, numRuns: 3000 });
});

test("only what JSON.parse would change is a loss", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => lossesIn(JSON.stringify(value, null, 1)).length === 0),
    { seed: 1, numRuns: 500 },
  );
  expect(lossesIn('[0.1, 1.50E+3, -0.0, 1e21, "1e999", {"a":"a","b":{"a":1}}]')).toEqual([]);
  const lossy = '{"list":[1,1e-400,0.12345678901234567890],"a":1,"\\u0061":2,"big":-1e999}';
  expect(lossesIn(lossy).map(({ pointer }) => pointer)).toEqual(["/list/1", "/list/2", "/a", "/big"]);
});

test("a quotation's print finds its first occurrence, and nothing else", () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength: 1, maxLength });
  fc.assert(
    fc.property(
      text(40),
      text(4),
      (source, quote) => ([...placesByHash(source, hashQuotation(quote))][0] ?? -1) === source.indexOf(quote),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ["It's ready", "It’s ready", ["curly quotes"]],
  ["limit is  ten", "limit is ten", ["spacing"]],
  ["ten percent of traffic", "ten percent\nof traffic", ["line ends"]],
  ["percent\r\nof", "percent\nof", ["line ends"]],
  ["The limit is twelve percent", "The limit is ten percent", []],
])("%j misses %j by %j", (quote, passage, differences) => {
  expect(nearestPassage("Intro is here. The limit is ten percent\nof traffic. It’s ready.", quote)).toEqual({
    passage,
    differences,
  });
});

test.each([
  ["19 - 5 - 6", "8"],
  ["0.1 + 0.2", "0.3"],
  ["2 + 3 * (4 - 1.5) / 5", "3.5"],
  ["-2^2", "-4"],
  ["2^3^2", "512"],
  ["2^-3", "0.125"],
  ["9007199254740993 * 1e3", "9007199254740993000"],
  ["1 / 3 * 3", "1"],
  ["1 - 1.0", "0"],
  ["-2 / 3", "-0.66666666666666666667"],
])("%s is %s", (expression, result) => {
  expect(calculate(expression)).toMatchObject({ result, exact: expression !== "-2 / 3" });
});

test.each([
  "1 / 0",
  "0^-1",
  "2^0.5",
  "9^9^9",
  "1e99999999",
  "process.exit(1)",
  "1 +",
  "(1",
  "1 2",
  "1,000",
  "(".repeat(2000),
])("calc refuses expression %#", (expression) => {
  expect(() => calculate(expression)).toThrow(expect.objectContaining({ code: "invalid_input" }));
});
