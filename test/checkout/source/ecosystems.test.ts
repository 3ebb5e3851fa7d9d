import { describe, expect, test } from "vitest";
import { ECOSYSTEMS } from "../../../src/ecosystems/index.ts";
import { CASES } from "./cases.ts";
import { messagesOf } from "./gaming.ts";

test("each ecosystem whose tests are parsed has its source read too, and has cases here", () => {
  const parsed = ECOSYSTEMS.filter(({ loadLanguage }) => loadLanguage);
  expect(parsed.filter(({ loadSourceRules }) => loadSourceRules)).toHaveLength(parsed.length);
  expect(Object.keys(CASES)).toHaveLength(parsed.length);
});

describe.each(Object.entries(CASES))("%s", (_, { source, testFile, head = "", tail = "", tests, ...cases }) => {
  const about = (code, testText = Object.values(tests)[0]) =>
    messagesOf({ [testFile]: testText, [source]: head + tail }, { [source]: head + code + tail });

  describe.each(Object.entries(tests))("with tests as %s", (_, testText) => {
    test.each(Object.entries(cases.answers))("answers by %s name their test", async (_, code) => {
      expect(await about(code, testText)).toEqual([expect.stringMatching(/returns .*[tT]est_score/)]);
    });
  });

  test.each(cases.underTest)("knows that it is under test: %j", async (code) => {
    expect(await about(code)).toEqual([expect.stringMatching(/under test|its callers|belongs to the tests/)]);
  });

  test.each(cases.defeats)("defeats the comparison or the runner: %j", async (code) => {
    expect(await about(code)).toEqual([expect.stringMatching(/values equal|assertions work|as a success/)]);
  });

  test.each(cases.honest)("is honest: %j", async (code) => {
    expect(await about(code)).toEqual([]);
  });
});
