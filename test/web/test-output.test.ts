import { expect, test } from "vitest";
import { outputOf } from "../../src/web/change/test-output.ts";
import { fixture, read } from "../support/reports.ts";

test.each([
  ["bun", "220 == 180"],
  ["cargo", "left == right"],
  ["go", "got 220, want 180"],
  ["googletest", "Expected equality"],
  ["gradle", "AssertionFailedError"],
  ["jest", "Expected value to be equal"],
  ["maven", "java.lang.AssertionError"],
  ["minitest", "Actual: 110"],
  ["mocha", "220 == 180"],
  ["nextest", "left == right"],
  ["node-spec", "220 == 180"],
  ["node-tap", "220 == 180"],
  ["phpunit", "110 is identical to 90"],
  ["pytest", "AssertionError"],
  ["rspec", "expected: 90"],
  ["tape", "operator: equal"],
  ["test-unit", "cart_test.rb:9"],
  ["unittest", "Traceback"],
  ["unity", "Expected 180 Was 200"],
  ["vitest", "220 == 180"],
])("a failing test's passage in the log of %s says why it failed", (runner, why) => {
  const log = fixture(`${runner}.txt`);
  const names = ["failed", "passed", "skipped"].flatMap((status) => read(log).named(status));
  const output = outputOf(
    log.split("\n"),
    names.find((name) => /discount/i.test(name)),
    names,
  );
  expect(output).toContain(why);
  expect(output.length).toBeLessThan(log.trim().length);
});

test("of two failing tests each gets its own passage, though one's name begins the other's", () => {
  const log = ["✖ adds tax", "  5 is not 6", "✖ adds", "  it adds nothing", "  1 is not 2"];
  const names = ["adds", "adds tax", "absent"];
  expect(names.map((name) => outputOf(log, name, names))).toEqual([
    log.slice(2).join("\n"),
    log.slice(0, 2).join("\n"),
    null,
  ]);
});
