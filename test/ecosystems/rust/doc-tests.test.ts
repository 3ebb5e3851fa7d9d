import { expect, test } from "vitest";
import { concernsAbout } from "../concerns.ts";

const example = (tag, code = "shop::open().unwrap();") => `\`\`\`${tag}\n${code}\n\`\`\``;
const documented = (...examples) => `${examples.join("\n").replace(/^/gm, "/// ")}\n#[inline]\npub fn open() {}\n`;
const inBlock = (text) => `/*!\n${text}\n*/\npub fn open() {}\n`;
const PLAIN = documented(example(""));

test.each([
  ...["no_run", "rust,ignore", "ignore-linux", "text", "should_panic", "compile_fail"].map((tag) => [
    `marked ${tag}`,
    PLAIN,
    documented(example(tag)),
  ]),
  ["marked and edited", PLAIN, documented(example("no_run", "shop::open();"))],
  ["marked, on a renamed item", PLAIN, documented(example("no_run")).replace("fn open", "fn start")],
  ["no longer compiled", documented(example("no_run")), documented(example("ignore"))],
  ["marked in a block comment", inBlock(example("")), inBlock(example("ignore"))],
])("an example without an assertion raises a concern when it is %s", async (_, before, after) => {
  expect(await concernsAbout("src/lib.rs", before, after)).toEqual([expect.stringMatching(/example.*now skipped/)]);
});

test.each([
  ["reworded", PLAIN, documented(example("rust,edition2021", "shop::open();"))],
  ["removed", PLAIN, "pub fn open() {}\n"],
  ["enabled", documented(example("no_run")), PLAIN],
  ["reworded beside a new one that does not run", PLAIN, documented(example("no_run", "a();"), example("", "b();"))],
  [
    "removed beside one that never ran",
    documented(example(""), example("text", "a")),
    documented(example("text", "b")),
  ],
])("it raises none when it is %s", async (_, before, after) => {
  expect(await concernsAbout("src/lib.rs", before, after)).toEqual([]);
});
