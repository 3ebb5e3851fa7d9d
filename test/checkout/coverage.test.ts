import { describe, expect, test } from "vitest";
import { changedCode } from "../../src/checkout/coverage/changed-code.ts";
import { isPathToTest } from "../../src/checkout/project/product-code.ts";
import { rangesOf, untestedCautions } from "../../src/core/verdict/coverage.ts";
import { atWork } from "../support/agents.ts";
import { commitFiles, PRICED } from "../support/branches.ts";
import { sandbox, started } from "../support/sandbox.ts";
import { treeOf } from "../support/trees.ts";

async function changedLines(before, after) {
  const { files } = await changedCode(treeOf(before), treeOf(after));
  const linesOf = ({ statements }) => statements.flatMap(({ changed }) => changed).sort((a, b) => a - b);
  return Object.fromEntries(files.map((file) => [file.path, rangesOf(linesOf(file))]));
}

const SUM =
  "function sum(list) {\n  let all = 0;\n  for (const one of list) {\n    all += one;\n  }\n  return all;\n}\n";

describe("the lines that count", () => {
  test("are not comments, types, imports or declarations", async () => {
    const text = `import { a } from "./a.ts";
export { a };
export type B = string;
export enum C { D }
/** Counts. */
export class E {
  f = 1;
  g(
    h: number,
  ): number {
    try {
      return h;
    } finally {
      a();
    }
  }
}
`;
    expect(await changedLines({}, { "e.ts": text })).toEqual({ "e.ts": "12, 14" });
  });

  test("are not moved, indented or rewrapped code", async () => {
    expect(await changedLines({ "a.js": SUM }, { "b.js": SUM })).toEqual({});
    expect(await changedLines({ "a.js": SUM }, { "a.js": SUM.replace("all += one", "all +=\n one") })).toEqual({});
    const wrapped = `if (ready) {\n${SUM.replace(/^/gm, "\t")}}\n`;
    expect(await changedLines({ "a.js": SUM }, { "a.js": wrapped })).toEqual({ "a.js": "1" });
  });

  test("are a copy of code that stays, and only the edited lines of a long statement", async () => {
    expect(await changedLines({ "a.js": SUM }, { "a.js": SUM, "b.js": SUM })).toEqual({ "b.js": "2-4, 6" });
    const call = "send(\n  one,\n  two,\n);\n";
    expect(await changedLines({ "a.js": call }, { "a.js": call.replace("two", "three") })).toEqual({ "a.js": "3" });
  });

  test("are only in the product's own code", async () => {
    const others =
      "test/a.js a.test.ts dist/a.js vendor/a.go scripts/a.py examples/a.go vite.config.ts setup.py a.d.ts a.pb.go a.sh a.md .github/a.js";
    expect(others.split(" ").filter(isPathToTest)).toEqual([]);
    expect(["src/config.ts", "src/build/a.py", "src/tools/a.go", "lib/a.rb"].every(isPathToTest)).toBe(true);
    expect(["src/scripts/a.js", "lib/docs/a.rb", "src/main/java/com/example/A.java"].every(isPathToTest)).toBe(true);
    expect(["packages/a/scripts/b.js", "docs/src/a.js", "a/benches/b.rs"].filter(isPathToTest)).toEqual([]);
  });

  test("are not in generated files, if the mark was there before the change", async () => {
    const mark = "// @generated\n";
    expect(await changedLines({ "a.js": mark }, { "a.js": mark + SUM, "b.js": mark + SUM })).toEqual({});
    expect(await changedLines({ "a.js": "" }, { "a.js": mark + SUM })).toEqual({ "a.js": "3-5, 7" });
    expect(await changedLines({}, { "a.js": mark + SUM })).toEqual({ "a.js": "3-5, 7" });
  });

  test("include an edit to the second statement of a line", async () => {
    for (const code of ["if (a) b(1);", "const f = () => 1;", "list.map((a) => a + 1);"])
      expect(await changedLines({ "a.js": code }, { "a.js": code.replace("1", "2") })).toEqual({ "a.js": "1" });
  });
});

test("a caution needs more than a line or two, and a notable share or number", () => {
  const messageOn = (ran, missed) => untestedCautions({ files: [{ path: "a.js", ran, missed }] })[0]?.message;
  expect(messageOn(undefined, "1-2")).toBeUndefined();
  expect(messageOn("10-40", "1-4")).toBeUndefined();
  expect(messageOn("1-9, 25-28", "10-24, 31-37")).toBe("22 of 35 changed lines are run by no test: 10-24, 31-37");
  expect(messageOn("3", "1-2, 4, 6")).toBe("4 of 5 changed lines are run by no test: 1-2, 4-6");
});

test("many small untested files get one caution together", () => {
  const on = (length, ran) =>
    untestedCautions({ files: Array.from({ length }, (_, n) => ({ path: `${n}.js`, missed: "2-3", ran })) });
  expect(on(15)).toMatchObject([
    { path: "0.js", message: expect.stringMatching(/^30 of 30 .* here and in 1.js, 2.js/) },
  ]);
  expect([on(4), on(15, "10-30")]).toEqual([[], []]);
});

const TWO_WAYS = ["left", "right"]
  .map((name, at) => `export function ${name}() {\n  let n = ${at};\n  n += ${at + 2};\n  return n * ${at + 4};\n}\n`)
  .join("");
const calling = (name) =>
  `import test from "node:test";\nimport { ${name} } from "../src/ways.js";\ntest("goes ${name}", () => void ${name}());\n`;
const LEFT = { "src/ways.js": TWO_WAYS, "test/left.test.js": calling("left") };

async function checked(settings, files, base = {}) {
  const box = sandbox({ ...PRICED, ...base, "vouch.toml": settings });
  box.sh("git checkout -qb change");
  commitFiles(box, files);
  box.sh("git checkout -q main");
  return { box, ...(await box.json("check", "change")) };
}

async function initialised(files) {
  const box = sandbox(files);
  await box.vouch("init");
  return box;
}

const TESTS = PRICED["vouch.toml"];

test("a branch is cautioned for its untested lines, and stays verified", async () => {
  const { box, verdict, cautions, runs } = await checked(TESTS, LEFT);
  const message = "3 of 6 changed lines are run by no test: 7-9";
  expect({ verdict, cautions }).toEqual({
    verdict: "verified",
    cautions: [{ kind: "untested", path: "src/ways.js", line: 7, message }],
  });
  expect(runs[0].coverage).toEqual({ files: [{ path: "src/ways.js", ran: "2-4", missed: "7-9" }] });
  expect(await box.vouch("check", "change")).toContain(message);
});

test("nothing is taken where no code changed, or where it is turned off", async () => {
  expect((await checked(TESTS, { "README.md": "Hello.\n" })).runs[0].coverage).toBeUndefined();
  const { runs, cautions } = await checked(`${TESTS}coverage = false\n`, LEFT);
  expect([runs[0].coverage, cautions]).toEqual([undefined, []]);
});

test("the coverage of another language is said to be unknown, which is no caution", async () => {
  const { box, cautions, requirements } = await checked(TESTS, { "lib/a.rb": "def a\n  b\n  c\n  d\nend\n" });
  expect(cautions).toEqual([]);
  expect(requirements[0].notices).toMatchObject([{ code: "COVERAGE_UNKNOWN" }]);
  expect(await box.vouch("check", "change")).toContain("Coverage is unknown in lib/a.rb: ");
});

describe("min_coverage", () => {
  const asking = (share, checks = TESTS) => `${checks}[cautions]\nmin_coverage = ${share}\n`;

  test("makes a smaller share a concern", async () => {
    expect((await checked(asking(50), LEFT)).verdict).toBe("verified");
    expect(await checked(asking(51), LEFT)).toMatchObject({
      verdict: "needs-review",
      concerns: [
        {
          kind: "caution",
          raised: "untested",
          message: "min_coverage asks for 51%, and tests ran 3 of 6 changed lines (50%); none ran src/ways.js (7-9)",
        },
      ],
    });
  });

  test("and so is coverage that is unknown or turned off, unless no code changed", async () => {
    const off = asking(1, `${TESTS}coverage = false\n`);
    for (const { concerns } of [await checked(asking(1), { "a.rb": "puts 1\n" }), await checked(off, LEFT)])
      expect(concerns).toMatchObject([{ raised: "untested", message: expect.stringContaining("coverage is unknown") }]);
    expect((await checked(off, { "README.md": "Hello.\n" })).verdict).toBe("verified");
  });

  const BOTH = { ...LEFT, "test/right.test.js": calling("right") };
  const APART = ["left", "right"]
    .map((name) => `[checks.${name}]\nkind = "tests"\nrun = "node --test test/${name}.test.js"\n`)
    .join("");

  test("counts a line that any check ran, in a branch", async () => {
    expect(await checked(asking(100, APART), BOTH)).toMatchObject({ verdict: "verified", concerns: [], cautions: [] });
  });

  test("and in a task", async () => {
    const box = await started({ ...PRICED, "vouch.toml": asking(100, APART) });
    for (const [path, text] of Object.entries(BOTH)) box.write(path, text);
    expect((await box.json("run", "left")).cautions).toMatchObject([{ kind: "untested" }]);
    await box.vouch("run", "right");
    expect(await box.json("status")).toMatchObject({ verdict: "verified", cautions: [] });
    expect(await box.json("done", "-m", "Both ways.")).toMatchObject({ status: "done", verdict: "verified" });
  });

  const RAISED = `${TESTS}[cautions]\nraise = ["untested"]\n`;

  async function finished(settings, files, { runs }) {
    const box = await started({ ...PRICED, "vouch.toml": settings });
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    if (runs) await box.run("run");
    await box.run("done", "-m", "One way.");
    return box;
  }

  const rechecked = async (box, ...flags) => (await box.json("recheck", "T-1", ...flags)).items[0].verdict;

  test.each([
    ["a share that was met", asking(50), "verified"],
    ["a raised caution", RAISED, "needs-review"],
  ])("a regression that is mended leaves %s as it was", async (_, settings, verdict) => {
    const box = await finished(settings, LEFT, { runs: true });
    const { cautions } = (await box.json("status", "T-1")).requirements[0];
    const own = Object.keys(LEFT).find((path) => path.startsWith("test/"));
    box.write(own, "throw new Error();\n");
    expect(await rechecked(box)).toBe("failing");
    box.write(own, LEFT[own]);
    expect(await rechecked(box)).toBe(verdict);
    expect((await box.json("status", "T-1")).requirements[0].cautions).toEqual(cautions);
  });

  test.each([
    ["a share that two checks meet", asking(100, APART), BOTH, [], "verified"],
    ["a raised caution", RAISED, LEFT, [], "needs-review"],
    ["a share that is met, on the handoff's content", asking(50), LEFT, ["--clean"], "verified"],
  ])("a recheck of a task that had no run finds %s", async (_, settings, files, flags, verdict) => {
    expect(await rechecked(await finished(settings, files, { runs: false }), ...flags)).toBe(verdict);
  });
});

describe("a declared file", () => {
  const RUBY = { "lib/a.rb": "def a\n  b\n  # Rarely.\n  c\nend\n", "lib/b.rb": "puts 1\n" };
  const writing = (report) =>
    checked(`[checks.spec]\nrun = "cp sample cover.out"\ncoverage = "cover.*"\n`, RUBY, { sample: report });

  test.each([
    ["LCOV", "TN:\nSF:lib/a.rb\nDA:2,1\nDA:3,0\nDA:4,0\nend_of_record\n"],
    ["LCOV from a container", "SF:/app/lib/a.rb\r\nDA:2,1\r\nDA:4,0\r\nend_of_record\r\n"],
    [
      "Cobertura",
      '<?xml version="1.0"?>\n<coverage><sources><source>lib</source></sources><class filename="a.rb"><lines><line number="2" hits="3"/><line number="4" hits="0"/></lines></class></coverage>',
    ],
  ])("is read as %s, and says nothing of a file that it lacks", async (_, report) => {
    expect((await writing(report)).runs[0].coverage.files).toMatchObject([
      { path: "lib/a.rb", ran: "2", missed: "4" },
      { path: "lib/b.rb", unknown: "1" },
    ]);
  });

  test("that lists a file's neighbours but not its functions shows that no test loaded them", async () => {
    const code = "def c\n  d\nend\n";
    const settings = `[checks.spec]\nrun = "cp sample cover.out"\ncoverage = "cover.*"\n`;
    const base = { sample: "SF:lib/a.rb\nDA:2,1\n", ...RUBY };
    const { runs } = await checked(settings, { "lib/new/c.rb": code, "other/c.rb": code }, base);
    expect(runs[0].coverage.files).toMatchObject([{ missed: "2" }, { unknown: "2" }]);
  });

  test("that is broken leaves coverage unknown", async () => {
    const { verdict, runs } = await writing("<coverage><class></coverage>");
    expect([verdict, runs[0].coverage.files[0].reason]).toEqual([
      "verified",
      "cover.out cannot be read as LCOV or Cobertura",
    ]);
  });

  test("gives coverage to a run that a hook credits, which otherwise has none", async () => {
    const credited = async (key) => {
      const script = "node --test && printf 'SF:src/ways.js\\nDA:2,0\\nDA:3,0\\nDA:4,0\\n' >lcov.info\n";
      const settings = `[checks.tests]\nrun = "sh all.sh"\noutputs = ["lcov.info"]\n${key}`;
      const { worker } = await atWork(await initialised({ ...PRICED, "all.sh": script, "vouch.toml": settings }));
      await worker.writes("src/ways.js", TWO_WAYS);
      await new Promise((resolve) => setTimeout(resolve, 50));
      await worker.runs("sh all.sh");
      return worker.call("task_status");
    };
    expect(await credited('coverage = "lcov.info"')).toMatchObject({ verdict: "verified", cautions: [{ line: 2 }] });
    expect(await credited("")).toMatchObject({
      cautions: [],
      requirements: [{ state: "passed", notices: [{ code: "COVERAGE_UNKNOWN" }] }],
    });
  });

  test("counts only if this run wrote it, and is part of the declaration", async () => {
    const box = await started({ ...PRICED, "vouch.toml": `${TESTS}coverage = "lcov.info"\n` });
    box.write("lcov.info", "SF:src/ways.js\nDA:2,1\n");
    box.write("src/ways.js", TWO_WAYS);
    expect((await box.json("run")).runs[0].coverage.files[0].reason).toBe("this run wrote no coverage file");
    box.write("vouch.toml", `${TESTS}coverage = false\n`);
    expect((await box.json("run")).verdict).toBe("needs-review");
  });
});
