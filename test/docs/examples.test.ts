import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseProject } from "../../src/checkout/project/project.ts";
import { PROJECT_ROOT, sandbox } from "../support/sandbox.ts";

/** The project that the manual's examples are about. */
const SHOP = {
  "package.json": '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/price.js": "export const discount = (cents, percent) => cents - (cents * percent) / 100;\n",
  "test/price.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/price.js";

test("takes the discount off", () => {
  assert.equal(discount(200, 10), 180);
});

test("leaves a full price alone", () => {
  assert.equal(discount(200, 0), 200);
});
`,
};

const PAGES = [
  "README.md",
  ...readdirSync(join(PROJECT_ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const read = (page) => readFileSync(join(PROJECT_ROOT, page), "utf8");

/** Blanks out what differs from one run to the next. */
const steady = (text) =>
  text
    .replace(/\b\d+\.\ds\b/g, "DURATION")
    .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME")
    .replace(/\d{4}-\d\d-\d\d/g, "DAY")
    .replace(/\b[0-9a-f]{7}(?:[0-9a-f]{5})?\b/g, "HASH")
    .replace(/\n{2,}/g, "\n")
    .trim();

const echoed = (line) => `cat <<'COMMAND'\n${line}\nCOMMAND\n${line.slice(2)}`;
/** A comment `<!-- run: … -->` sets an example up without cluttering the page. */
const quietly = (command) => `{ ${command}; } >/dev/null 2>&1 || echo "A hidden step failed."`;

describe.each(PAGES.filter((page) => /^```(console|toml)$/m.test(read(page))))("%s", (page) => {
  const blocks = (language) =>
    [
      ...read(page)
        .replace(/^````markdown\n.*?^````$/gms, "")
        .matchAll(/^```(\w*)\n(.*?)^```$/gms),
    ]
      .filter(([, tag]) => tag === language)
      .map(([, , code]) => code);
  const transcript = blocks("console").join("");

  if (transcript) {
    test("its examples print what it says, when run in order in one shell", () => {
      const box = sandbox(SHOP);
      const [, definition] = /^````markdown\n(.*?)^````$/ms.exec(read(page)) ?? [];
      if (definition) box.write("upgrade.md", definition);
      const script = [...read(page).matchAll(/^<!-- run: (.*?) -->$|^```console\n(.*?)^```$/gms)]
        .flatMap(([, hidden, shown]) => (hidden ? [quietly(hidden)] : shown.match(/^\$ .*/gm).map(echoed)))
        .join("\n");
      const { stdout } = box.exec(["sh", "-c", `exec 2>&1\n${script}`]);
      expect(steady(stdout.replaceAll(box.cwd, "/home/dev/shop"))).toBe(steady(transcript));

      mkdirSync(box.path("../node_modules"));
      symlinkSync(PROJECT_ROOT, box.path("../node_modules/vouch-ledger"));
      for (const code of blocks("js")) {
        box.write("../example.mjs", code);
        expect(box.sh("node ../example.mjs").trim().split("\n")).toEqual(code.match(/(?<=; \/\/ ).*/g));
      }
    });
  }

  for (const source of blocks("toml")) {
    test("its vouch.toml is valid", () => expect(parseProject(source)).not.toEqual(parseProject("")));
  }
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  (
    read(page)
      .replace(/^(`{3,}).*?^\1$/gms, "")
      .match(/(?<=^#+ ).*/gm) ?? []
  ).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to one heading in it", () => {
  const links = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.map(({ target }) => target)).toContain("docs/proof.md");
  const leadsSomewhere = ({ target, anchor }) =>
    existsSync(join(PROJECT_ROOT, target)) &&
    (!anchor || anchorsOf(target).filter((one) => one === anchor).length === 1);
  expect(links.filter((link) => !leadsSomewhere(link)).map((link) => Object.values(link).join(" "))).toEqual([]);
});

/** The names of a file's tests and groups. After a table of cases, a name follows the table's closing bracket. */
const testNamesIn = (file) =>
  [...read(file).matchAll(/(?:\btest|\bdescribe|\bon[A-Z]\w+|\))\(\s*(["'`])(.+?)\1,/g)].map(([, , name]) => name);

test("each guarantee names a test that exists", () => {
  const links = [...read("docs/guarantees.md").matchAll(/\[([^\]]+)\]\(\.\.\/(test\/[^)]+)\)/g)];
  expect(links.length).toBeGreaterThan(20);
  const unknown = links.filter(([, title, file]) => !testNamesIn(file).some((name) => name.includes(title)));
  expect(unknown.map(([link]) => link)).toEqual([]);
});
