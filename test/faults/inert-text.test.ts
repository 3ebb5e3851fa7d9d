// What users write stays text in a pull request, on a terminal and in a refusal.

import { marked } from "marked";
import { expect, test } from "vitest";
import { VouchError } from "../../src/core/errors/errors.ts";
import { LIMITS } from "../../src/core/input/limits.ts";
import { jsonLine } from "../../src/util/text/escape.ts";
import { sandbox } from "../support/sandbox.ts";

const LIVE = "@org/everyone fixes #12, GH-3 and https://example.com/a/b/issues/4 a|@b \u202eright\u200f\u061c";

test("no mention, reference or direction mark is live in a pull request's Markdown", async () => {
  const box = sandbox();
  await box.vouch("add", LIVE, "--description", LIVE, "--accept", LIVE);
  await box.vouch("start", "T-1");
  box.write("src/@scope/#1.js", "");
  await box.vouch("run");
  await box.vouch("done", "-m", LIVE, "--not-checked", LIVE);
  const markdown = await box.vouch("show", "T-1", "--format", "markdown");
  expect(markdown).not.toMatch(/\p{Bidi_Control}/u);
  const page = marked.parse(markdown);
  expect(page.match(/<code>@org\/everyone<\/code>/g).length).toBeGreaterThanOrEqual(5);
  expect(page.replace(/<code>.*?<\/code>|&#\d+;/g, "")).not.toMatch(/[@#]|GH-3|https:/);
});

test.each([[[]], [["--format", "csv"]]])("an export %j to a terminal has no raw escapes", async (flags) => {
  const box = sandbox();
  await box.vouch("add", "A task", "--description", "before\x1b]0;title\x07\x9b2J\u202eafter");
  const screen = box.sh(`script -qec 'vouch export ${flags.join(" ")} 2>/dev/null' /dev/null`);
  expect(screen).toMatch(/before.+after/);
  expect(["\x1b", "\x07", "\x9b", "\u202e"].filter((control) => screen.includes(control))).toEqual([]);
});

test("a Markdown export, which people print with cat, has none either", async () => {
  const box = sandbox();
  await box.vouch("add", "A task", "--description", "before\x1b[2J\nafter");
  await box.vouch("export", "--format", "markdown", "--output", "tasks");
  expect(box.read("tasks/T-1.md")).toContain("before␛[2J\nafter");
});

test.each(["a", "語", "\x01", "\u202e"])("a refusal that quotes %j without end keeps to the reply limit", (unit) => {
  const error = new VouchError("invalid_input", unit.repeat(100_000), unit.repeat(100_000));
  expect(Buffer.byteLength(jsonLine({ error }))).toBeLessThan(LIMITS.wholeReplyBytes);
  expect(error.message).toMatch(/^.{500,}…$/su);
});
