import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeLoosely } from "../../src/core/input/decode.ts";
import { withinBounds } from "../../src/doc-review/editing/bounds.ts";
import { savedLike } from "../../src/doc-review/editing/original-file.ts";
import { parsePlan } from "../../src/doc-review/revise-passes/pass-plan.ts";

const TEXT = `---
type: note
version: 1.10 # kept
description: Old
---
# Retries

See [the limit](b.md "Its title"), ![a plot](plot.png) and [more][ref]. It says "give
up in time", and \`"x\` is code.

## Why

> Keep it short.

- An item with “curly words”.

\`\`\`sh
retry --max 3
\`\`\`

Waiting is costly.

## End

Done. Run \`rm -r build\`, see [[Wiki]] and <a href="x.md">this</a>, or [prod](p.md) and [test](t.md).

### On "old words"

[ref]: https://example.com/a
`;

const edit =
  (from, to, bounds = {}) =>
  () =>
    withinBounds("docs/a.md", TEXT, TEXT.replace(from, to), bounds);

test.each([
  ["type: note", "type: plan", { keys: ["description"] }, /front matter beyond description/],
  ["type: note", "type: note\nbrief: x.md", { keys: ["description"] }, /front matter beyond/],
  ["description: Old", "description: New", {}, /changes the front matter$/],
  ["description: Old", "description: A: b", { keys: ["description"] }, /front matter/],
  [/^---.*?---\n/s, "", {}, /front matter/],
  ["# Retries", "# Tries", {}, /changes the title/],
  ["# Retries", "", { mayRetitle: true }, /drops the title/],
  ["(b.md", "(c.md", {}, /link to "b.md"/],
  ["plot.png", "other.png", {}, /link to "plot.png"/],
  ["example.com/a", "example.com/b", {}, /link to "https:/],
  ["Done.", "[Done](c.md).", {}, /adds a link to "c.md"$/],
  ["Done.", "[Done](d.md).", { linkable: ["docs/c.md"] }, /none of the other notes/],
  ['"x.md"', '"y.md"', {}, /link to "x.md"/],
  ["[[Wiki]]", "[[Other]]", {}, /link to "\[\[Wiki/],
  ["(p.md) and [test](t.md)", "(t.md) and [test](p.md)", {}, /gives the link "prod" another target/],
  ["1.10 # kept", "1.1", { keys: ["description"] }, /front matter beyond/],
  ["old words", "new words", {}, /quotation/],
  ["rm -r build", "rm -r .", {}, /the code "rm -r ." was not in the note/],
  ["Waiting is costly.", "[... rest of the note unchanged ...]", {}, /must be given in full/],
  ["in time", "soon", {}, /quotation or code ""give up in time""/],
  ["curly words", "curled words", {}, /quotation/],
  ["Keep it short", "Keep it brief", {}, /quotation/],
  ["--max 3", "--max 4", {}, /quotation or code/],
  ["is costly", "may cost", { defended: ["waiting is costly"] }, /defended claim/],
  ["Done.", "Finished.", { scope: "why" }, /outside the section "why"/],
  [/# Retries.*/s, "", {}, /leaves no text/],
])("to change %s into %j breaks a bound", (from, to, bounds, why) => {
  expect(edit(from, to, bounds)).toThrow(why);
});

test.each([
  ["description: Old", "description: New", { keys: ["description"] }],
  ["# Retries", "# Stop in time", { mayRetitle: true }],
  ["[the limit]", "[our bound]", {}],
  ["give\nup", "give up", {}],
  ["is code", "is a token", {}],
  ["Done.", "[Done](./c.md#end).", { linkable: ["docs/c.md"] }],
  ["is costly", "costs", { scope: "## Why", defended: ["To wait is dear"] }],
  ["Done.", "Finished.", { scope: "the last paragraph" }],
])("to change %s into %j is within them", (from, to, bounds) => {
  expect(edit(from, to, bounds)()).toBe(TEXT.replace(from, to));
});

test("a person's attestation goes with the text that it was given for, and only then", () => {
  const attested = TEXT.replace("type:", "user-verified:\n  by: me\ntype:");
  expect(withinBounds("a.md", attested, attested.replace("Done", "Over"), {})).toBe(TEXT.replace("Done", "Over"));
  expect(withinBounds("a.md", attested, `\n${TEXT}\n\n`, {})).toBe(attested);
  expect(withinBounds("a.md", TEXT, attested, {})).toBe(TEXT);
});

test("code in a table keeps its escaped bar", () => {
  const text = "| Kind |\n|---|\n| `note \\| index` |\n\nOld.\n";
  expect(withinBounds("a.md", text, text.replace("Old", "New"), {})).toBe(text.replace("Old", "New"));
});

test("front matter in TOML is held too", () => {
  const text = "+++\ndraft = true\n+++\nText.\n";
  expect(() => withinBounds("a.md", text, text.replace("true", "false"), {})).toThrow(/front matter/);
});

test("a text is saved in the original's encoding, and each kept line with its own end", () => {
  const encodings = {
    plain: (text) => Buffer.from(text),
    marked: (text) => Buffer.from(`\uFEFF${text}`),
    little: (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    big: (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  };
  const ends = fc.array(fc.constantFrom("\n", "\r\n"), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(
      ends,
      fc.constantFrom(...Object.values(encodings)),
      fc.constantFrom("", "last"),
      (ends, encode, last) => {
        const raw = ends.map((end, index) => `línea ${index}${end}`).join("") + last;
        const text = decodeLoosely(encode(raw));
        const usual = 2 * ends.filter((end) => end === "\n").length >= ends.length ? "\n" : "\r\n";
        expect(savedLike(encode(raw), `new\n${text}`)).toEqual(encode(`new${usual}${raw}`));
      },
    ),
    { seed: 10 },
  );
});

test.each([
  ["purpose: P\npasses:\n  - pass: plain-wording\n  - pass: plain-words\n", 4, /pass cannot be "plain-words"/],
  ["purpose: P\npasses:\n  - abstractions\n\n  - abstractions\n", 5, /listed twice/],
  [
    "purpose: P\npasses:\n  - plain-wording\n  - audit-a-prior-pass\n  - abstractions\n",
    5,
    /abstractions must come before plain-wording/,
  ],
  ["purpose: P\npasses:\n  - pass: abstractions\n    effort: simple\n", 4, /Unknown key/],
  ["purpose: P\npasses: []\nstopp: null\n", 3, /Unknown key "stopp"/],
  ["passes: []\npurpose: ' '\n", 2, /purpose must not be empty/],
  ["purpose: P\ndefend:\n  - One\n  - Two: parts\npasses: []\n", 4, /defend must be text/],
  ["purpose: P\npasses: []\nstop: a: b\n", 3, /indentation/],
  ["purpose: P\n", 1, /passes is required/],
  ["", 1, /is required/],
])("a bad plan is refused with its line: %j", (text, line, message) => {
  expect(() => parsePlan("plan.yaml", text)).toThrow(`plan.yaml, line ${line}: `);
  expect(() => parsePlan("plan.yaml", text)).toThrow(message);
});
