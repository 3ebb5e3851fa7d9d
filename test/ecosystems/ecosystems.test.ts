import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { linkDependencies } from "../../src/checkout/content/installed-dependencies.ts";
import { detectChecksIn, folderOnDisk } from "../../src/checkout/project/detect-checks.ts";
import { narrowingOf, recogniseCommand } from "../../src/checkout/project/recognise.ts";
import { repositoryAt } from "../../src/checkout/repository/repository.ts";
import { outputMatcher } from "../../src/checkout/snapshot/output-paths.ts";
import { ECOSYSTEMS, ecosystemOf } from "../../src/ecosystems/index.ts";
import { expectReport, expectTotals, read } from "../support/reports.ts";
import { sandbox } from "../support/sandbox.ts";
import { CASES } from "./cases.ts";
import { concernsAbout } from "./concerns.ts";

const FOLDERS = readdirSync(new URL("../../src/ecosystems", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "interface")
  .map(({ name }) => name);

const MEMBERS = await Promise.all(
  FOLDERS.map(async (name) => [name, (await import(`../../src/ecosystems/${name}/index.ts`))[name]]),
);

/** The names of the entries that are there and not empty. */
const present = (entries) =>
  Object.keys(entries)
    .filter((key) => entries[key] && (typeof entries[key] !== "object" || Object.keys(entries[key]).length > 0))
    .sort();

/** A PATH with just these programs, none of which is ever run. */
function pathWith(box, programs) {
  const folder = join(box.home, "programs");
  mkdirSync(folder);
  for (const program of programs) writeFileSync(join(folder, program), "", { mode: 0o755 });
  return folder;
}

test("each folder is in the registry, and has its cases", () => {
  expect(MEMBERS.filter(([, member]) => ECOSYSTEMS.includes(member))).toHaveLength(ECOSYSTEMS.length);
  expect(ECOSYSTEMS).toHaveLength(FOLDERS.length);
  expect(Object.keys(CASES).sort()).toEqual(FOLDERS);
});

test("a Python method that is named `test` is not read as a test of Cargo's", () => {
  expect(read("test (shop.PriceTest.test) ... ok\n").named("passed")).toEqual(["test"]);
});

describe.each(MEMBERS)("%s", (name, ecosystem) => {
  const { files = {}, commands = {}, runners = [] } = ecosystem;
  const cases = CASES[name] ?? {};

  test("has a case for each of its parts", () => {
    expect(present(cases)).toEqual(
      present({
        test: Boolean(files.source),
        commands: Boolean(commands.tests ?? commands.lint ?? commands.types),
        projects: ecosystem.loadDetector,
        watched: ecosystem.loadWatchedFiles,
        outputs: Boolean(files.cacheFolders ?? files.cacheFiles ?? files.reportFolders),
        dependencies: ecosystem.dependencies,
        runners,
      }),
    );
    expect(Object.keys(cases.runners ?? {})).toEqual(runners.map((runner) => runner.name));
  });

  if (cases.test)
    test("the guard notices a weaker test, and passes over a change of layout", async () => {
      const [path, text, weaker] = cases.test;
      expect(ecosystemOf(path)).toBe(ecosystem);
      expect(await concernsAbout(path, text, weaker)).toEqual([expect.stringMatching(/skip|removed/)]);
      expect(await concernsAbout(path, text, `\n\n${text}`)).toEqual([]);
    });

  for (const [line, sort] of Object.entries(cases.commands ?? {}))
    test(`\`${line}\` is recognised as ${sort}`, () => expect(recogniseCommand(line.split(" "))).toBe(sort));

  for (const [title, [project, [tests, lint, types], installed = []]] of Object.entries(cases.projects ?? {}))
    test(`init finds the commands of ${title}`, async () => {
      const box = sandbox(project, { git: false });
      const { checks } = await detectChecksIn(folderOnDisk(box.cwd, { PATH: pathWith(box, installed) }));
      expect(Object.fromEntries(checks.map(({ name, run }) => [name, run]))).toEqual({ tests, lint, types });
    });

  if (cases.watched)
    test("the guard notices a change to what its command runs", async () => {
      const [command, path, text, weaker] = cases.watched;
      expect(await concernsAbout(path, text, weaker, command)).toEqual([expect.stringMatching(/was changed/)]);
    });

  if (cases.outputs)
    test("what its tools write is no source", () => {
      const untracked = [...cases.outputs, "src/new"];
      const isOutput = outputMatcher([], { untracked, printed: Buffer.alloc(0), tracked: () => [] }, () => {});
      expect(untracked.filter(isOutput)).toEqual(cases.outputs);
    });

  if (cases.dependencies)
    test("a copy gets the checkout's installed packages", async () => {
      const [original, copy] = [sandbox({ README: "" }), sandbox({ README: "" })];
      original.write(cases.dependencies, "");
      await linkDependencies(repositoryAt(original.cwd), repositoryAt(copy.cwd), original.env);
      expect(existsSync(join(copy.cwd, cases.dependencies))).toBe(true);
    });

  for (const runner of runners)
    describe(runner.name, () => {
      const own = cases.runners?.[runner.name] ?? {};

      test("has a case for each of its parts", async () => {
        const { lines, settings } = (await runner.load?.()) ?? {};
        const { totals, reports = totals, ...others } = own;
        expect(present({ ...others, reports })).toEqual(
          present({ command: Boolean(runner.command), reports: lines, settings }),
        );
      });

      if (own.command)
        test("its command runs the whole suite, unless it is given a path", () => {
          const argv = own.command.split(" ");
          expect([recogniseCommand(argv), narrowingOf(argv)]).toEqual(["tests", undefined]);
          expect(narrowingOf([...argv, "one/part"])).toBe("one/part");
        });

      for (const report of own.reports ?? [])
        test(`${report} gives its counts and names`, () => expectReport(report, runner.name));

      for (const report of own.totals ?? [])
        test(`${report} gives its counts and failures`, () => expectTotals(report, runner.name));

      if (own.settings)
        test("the guard notices new settings", async () => {
          const [path, text] = own.settings;
          expect(await concernsAbout(path, null, text)).toEqual(["the test runner's configuration was added"]);
        });
    });
});
