import { expect, test } from "vitest";
import { runWith } from "../coverage.ts";
import { needing } from "../whole-task.ts";
import { NODE_TEST, project } from "./projects.ts";

const FEE = `// What an order costs to send.
function fee(weight) {
  const base = 5;
  if (weight > 20) {
    // Freight.
    const extra = weight - 20;
    const rate = Math.ceil(extra / 10);

    return base + rate;
  }
  return base;
}
module.exports = { fee };
`;
const FEE_LINES = { ran: "3-4, 11, 13", missed: "6-7, 9" };

const TYPED = `interface Order {
  weight: number;
}
export function fee({ weight }: Order): number {
  const base: number = 5;
  if (weight > 20) {
    const extra = weight - 20;
    return base + extra;
  }
  return base;
}
export type Fee = ReturnType<typeof fee>;
export const half = (cents: number): number => cents / 2;
`;
const TYPED_LINES = { ran: "5-6, 10", missed: "7-8, 13" };

const ASSERT = 'const assert = require("node:assert");\n';
const testOf = (body) => `${ASSERT}it("has a fee", async () => {\n${body}\n});\n`;
const CALLS = testOf('assert.equal(require("../fee.js").fee(1), 5);');
const UNUSED = "exports.one = () => {\n  return 1;\n};\n";
const ONE_LINERS = `const used = (a) => (a < 0 ? Math.abs(a) : a) + 1;
const unused = (a) => a + 2;
exports.constant = () => 3;
exports.throws = () => used(null.a);
exports.table = {
  idle: function () { return unused(1); },
  used,
};
exports.last = async (a) => a + 4;`;
const SECOND = { "test/second.test.js": 'it("is second", () => {});\n' };

const RUNNERS = [
  ["node --test", {}],
  ["mocha", needing("mocha")],
  ["mocha --parallel", needing("mocha")],
  ["jest", needing("jest")],
  ["jest --maxWorkers=2 --workerIdleMemoryLimit=1GB", needing("jest")],
  ["jest --coverage --coverageDirectory=out", needing("jest")],
  ["vitest run --globals", needing()],
  ["vitest run --globals --pool=threads", needing()],
];

for (const [script, options] of RUNNERS)
  test(
    `${script} shows which changed lines ran, also in a child, and that a file was never loaded`,
    options,
    async () => {
      const head = script.startsWith("node") ? NODE_TEST : "";
      const child = `require("node:child_process").execFileSync(process.execPath, ["cli.js"], { env: {} });`;
      const { files, cautions } = await runWith(await project(script), {
        "fee.js": FEE,
        "cli.js": "if (process.env.NODE_OPTIONS) {\n  process.exit(1);\n}\n",
        "unused.js": UNUSED,
        "short.js": ONE_LINERS,
        "test/short.test.js":
          head + testOf('const a = require("../short.js"); a.table.used(a.constant()); assert.throws(a.throws);'),
        "test/fee.test.js": head + CALLS,
        "test/cli.test.js": head + testOf(child),
      });
      expect(files).toEqual({
        "fee.js": FEE_LINES,
        "cli.js": { ran: "1", missed: "2" },
        "unused.js": { missed: "1-2" },
        "short.js": { ran: "1, 3-5, 7", missed: "2, 6, 9" },
      });
      expect(cautions.filter(({ kind }) => kind === "untested")).toEqual([
        { kind: "untested", path: "fee.js", line: 6, message: "3 of 7 changed lines are run by no test: 6-9" },
        expect.objectContaining({ path: "short.js" }),
      ]);
    },
  );

for (const pool of ["forks", "threads", "vmThreads"])
  test(`TypeScript is followed through Vitest's source maps, in ${pool}`, needing(), async () => {
    const { files } = await runWith(await project(`vitest run --globals --pool=${pool}`), {
      "fee.ts": TYPED,
      "test/fee.test.ts":
        'import { fee } from "../fee.ts";\nit("has a fee", () => expect(fee({ weight: 1 })).toBe(5));\n',
    });
    expect(files).toEqual({ "fee.ts": TYPED_LINES });
  });

test.runIf(process.features.typescript)("so is TypeScript whose types Node strips", async () => {
  const { files } = await runWith(await project("node --test"), {
    "fee.mts": TYPED,
    "test/fee.test.js": NODE_TEST + testOf('(await import("../fee.mts")).fee({ weight: 1 });'),
  });
  expect(files).toEqual({ "fee.mts": TYPED_LINES });
});

const bundled = async (flags) =>
  runWith(await project(`esbuild fee.ts --bundle --format=cjs --outdir=out ${flags} && node --test`), {
    "fee.ts": TYPED,
    "test/fee.test.js": NODE_TEST + testOf('require("../out/fee.js").fee({ weight: 1 });'),
  });

test("a bundle is followed through its map, and without one nothing is claimed", async () => {
  expect((await bundled("--sourcemap")).files).toEqual({ "fee.ts": TYPED_LINES });
  expect((await bundled("")).files).toEqual({
    "fee.ts": { unknown: "5-8, 10, 13", reason: "the tests loaded out/fee.js, which has no source map" },
  });
});

test("nothing is claimed of a file that is transformed in memory without a map", async () => {
  const load = `const { _compile } = module.constructor.prototype;
module.constructor.prototype._compile = function (text, path) { return _compile.call(this, "\\n\\n" + text, path); };`;
  const { files } = await runWith(await project("node --test"), {
    "fee.js": FEE,
    "test/fee.test.js": `${NODE_TEST}${load}\n${CALLS}`,
  });
  expect(files["fee.js"]).toEqual({
    unknown: "3-4, 6-7, 9, 11, 13",
    reason: expect.stringContaining("without a source map"),
  });
});

test("nothing is claimed where the tests drive a browser", async () => {
  const { files } = await runWith(await project("node --test"), {
    "node_modules/puppeteer/index.js": "",
    "unused.js": UNUSED,
    "test/page.test.js": NODE_TEST + testOf('require("puppeteer");'),
  });
  expect(files["unused.js"]).toEqual({ unknown: "1-2", reason: "the tests use puppeteer, which runs code elsewhere" });
});

test("threads and children of a shell are watched, and the tests see their own variables", async () => {
  const body = `assert.equal(process.env.NODE_OPTIONS, undefined);
const { Worker } = require("node:worker_threads");
await require("node:events").once(new Worker("./a.js", { env: {} }), "exit");
await require("node:util").promisify(require("node:child_process").exec)("node b.js");
require("node:child_process").execSync("node c.mjs");
debugger;`;
  const { files } = await runWith(await project("node --test"), {
    "a.js": "console.log(1);\n",
    "b.js": "console.log(2);\n",
    "c.mjs": "console.log(3);\n",
    "test/all.test.js": NODE_TEST + testOf(body),
  });
  expect(files).toEqual({ "a.js": { ran: "1" }, "b.js": { ran: "1" }, "c.mjs": { ran: "1" } });
});

const V8_TOOLS = [
  ["node --test --experimental-test-coverage", {}],
  ["jest --coverage --coverageProvider=v8 --coverageReporters=text", needing("jest")],
];

for (const [script, options] of V8_TOOLS)
  test(`${script} reports what it does without Vouch`, options, async () => {
    const head = script.startsWith("node") ? NODE_TEST : "";
    const box = await project(script, { "fee.js": FEE, "test/fee.test.js": head + CALLS, ...(!head && SECOND) });
    const { files, log } = await runWith(box, { "fee.js": FEE.replace("base = 5", "base = 2 + 3") });
    const rowIn = (text) => /fee\.js +\|.*/.exec(text)[0].trim();
    expect(files).toEqual({ "fee.js": { ran: "3" } });
    expect(rowIn(log)).toBe(rowIn(box.sh("npm test 2>&1")));
  });
