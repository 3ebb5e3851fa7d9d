import { expect, test } from "vitest";
import { parseProject } from "../../src/checkout/project/project.ts";
import { parseJson } from "../../src/core/input/parse-json.ts";
import { parsePlan } from "../../src/doc-review/revise-passes/pass-plan.ts";

const READERS = { json: (text) => parseJson(text, "It"), toml: parseProject, yaml: (text) => parsePlan("plan", text) };

test.each([
  ["json", "", /empty/],
  ["json", "```json\n{}\n```", /fence/],
  ["json", '{"a": "http://b",}', /comma/],
  ["json", '// Saved\n{"a": 1}', /comments/],
  ["json", '{"a": NaN}', /null/],
  ["json", "{“a”: 1}", /curly/],
  ["json", '{"a": "NaN, ] // “\u00a0", b}', /single quotes/],
  ["toml", '```toml\nspace = "a"\n```', /fence/],
  ["toml", 'space =\u00a0"a"', /no-break/],
  ["toml", '[checks.a]\nrun = "npm\u00a0test"', /no-break/],
  ["yaml", "```yaml\npurpose: A\npasses: []\n```", /fence/],
  ["yaml", "purpose:\u00a0A\npasses: []", /no-break/],
  ["yaml", "purpose: A\npasses:\n\t- plain-wording", /tab/],
])("the refusal of the %s %j names its cause", (syntax, text, hint) => {
  expect(() => READERS[syntax](text)).toThrow(expect.objectContaining({ hint: expect.stringMatching(hint) }));
});

test("a no-break space that a command quotes is meant", () => {
  expect(parseProject(`[checks.a]\nrun = "grep 'a\u00a0b'"`).checks[0].argv).toEqual(["grep", "a\u00a0b"]);
});
