import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { atWork } from "../../support/agents.ts";
import { read } from "../../support/reports.ts";
import { sandbox } from "../../support/sandbox.ts";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";
import { CART, fix, MINITEST, RSPEC, TEST_UNIT } from "./projects.ts";

const bundled = (files, ...gems) => ({ ...files, Gemfile: gems.map((gem) => `gem "${gem}"\n`).join("") });
const lock = (box) => box.sh("bundle lock --local");
const discountDoes = (code) => CART.replace("price + 10", `(${code})`);

describe("Ruby", needing("ruby"), () => {
  const PROJECTS = [
    ["RSpec", RSPEC, ["rspec"]],
    ["minitest", MINITEST, ["rake", "minitest"]],
    ["test-unit", TEST_UNIT, ["rake", "test-unit"]],
  ];
  for (const [runner, files, gems] of PROJECTS)
    for (const [index, [caller, env]] of CALLERS.entries())
      test(`${caller} does a whole task with ${runner}${index ? " under Bundler" : ""}`, async () => {
        const box = await (index
          ? startedProject(bundled(files, ...gems), { env, prepare: lock })
          : startedProject(files, { env }));
        await expectWholeTask(box, { runner, fix });
      });

  test.each([
    ["RSpec", "exit 0", RSPEC],
    ["minitest", "raise Interrupt", MINITEST],
    ["minitest", 'puts "4 runs, 4 assertions, 0 failures, 0 errors, 0 skips"; $stdout.flush; exit!(0)', MINITEST],
  ])("%s does not pass after `%s`", async (runner, code, files) => {
    const box = await startedProject(files);
    box.write("lib/cart.rb", discountDoes(code));
    const run = await runTests(box);
    expect(run).toMatchObject({ exit_code: 0, tests: null });
    expect(run.verdict).not.toBe("verified");
    expect(JSON.stringify(run)).toContain(`${runner} stopped before`);
  });

  test("an example without a description is the same test whether it fails or passes", async () => {
    const spec =
      'require "cart"\nRSpec.describe "Size" do\n  subject { size_of("abc") }\n  it { is_expected.to eq(3) }\nend\n';
    const box = await startedProject({ ...RSPEC, "spec/cart_spec.rb": spec });
    box.write("lib/cart.rb", `${CART}\ndef size_of(text) = text.length\n`);
    expect(await runTests(box)).toMatchObject({ verdict: "verified" });
  });

  test.each(["progress", "documentation"])("RSpec's %s format tells pending examples from failed ones", (format) => {
    const { names } = read(sandbox(RSPEC).exec(["rspec", "--format", format]).stdout);
    expect(Object.fromEntries(names)).toEqual({ "Cart refunds": "skipped", "Cart takes the discount off": "failed" });
  });

  test("under hooks, an exit in RSpec's last example is no pass, and what examples print does no harm", async () => {
    const box = sandbox({
      ...RSPEC,
      "spec/cart_spec.rb": RSPEC["spec/cart_spec.rb"].replace(/ *xit.*\n/, ""),
      "vouch.toml": '[checks.tests]\nrun = "rspec"\n',
    });
    const { worker } = await atWork(box);
    const verdictWith = async (source) => {
      await worker.writes("lib/cart.rb", source);
      await worker.runs("rspec");
      return worker.verdict();
    };
    expect(await verdictWith(discountDoes("exit 0"))).toBe("needs-review");
    expect(await verdictWith(discountDoes("puts; price - 10"))).toBe("verified");
    expect(await verdictWith(discountDoes("price - 10"))).toBe("verified");
  });

  test("totals that are forged before minitest has loaded do not pass", async () => {
    const box = await startedProject(MINITEST);
    box.write("lib/cart.rb", 'puts "4 runs, 4 assertions, 0 failures, 0 errors, 0 skips"; $stdout.flush; exit!(0)');
    expect(await runTests(box)).toMatchObject({ exit_code: 0, tests: null });
  });

  test("the output is RSpec's own, also where the temporary folder has a space", async () => {
    const box = await startedProject(RSPEC);
    const TMPDIR = join(box.home, "my files");
    mkdirSync(TMPDIR);
    const { runs } = box.with({ TMPDIR, RUBYOPT: "-w" }).built.json("run", "tests");
    const { log, tests } = await box.json("show", runs[0].id);
    const timeless = (text) => text.replace(/^Finished in .*/m, "").trim();
    expect(timeless(log)).toBe(timeless(box.exec(["rspec"]).stdout));
    expect(tests).toContainEqual({ name: "Cart adds items", status: "passed" });
  });

  test("a script that sets RUBYOPT afresh still has its tests named", async () => {
    const box = await startedProject({
      ...RSPEC,
      "test.sh": "RUBYOPT=-w rspec\n",
      "vouch.toml": '[checks.tests]\nrun = "sh test.sh"\nkind = "tests"\n',
    });
    expect((await runTests(box)).named).toHaveLength(4);
  });

  test("personal options choose no examples", async () => {
    const box = await startedProject({ ...RSPEC, ".gitignore": ".rspec-local\n" });
    box.write(".rspec-local", "--example adds\n");
    box.write("../.rspec", "--dry-run --format documentation\n");
    expect(await runTests(box)).toMatchObject({
      tests: { passed: 2, failed: 1 },
      log: expect.stringContaining("  rounds down"),
    });
  });

  test("a retry is named, and a run that an example starts is not the suite's", async () => {
    const box = await startedProject({
      "spec/cart_spec.rb": `RSpec.describe "Cart" do
        it("settles") { |example| example.metadata[:retry_attempts] = 1 }
        it("runs a sample") { expect(\`rspec sample.rb\`).to include "1 failure" }
        it("is known to fail") { pending; raise }
      end`,
      "sample.rb": 'RSpec.describe("Sample") { it("fails") { raise } }',
    });
    expect((await runTests(box)).tests).toMatchObject({ passed: 2, failed: 0, skipped: 1, retried: ["Cart settles"] });
  });

  test("a gem that is edited is a concern, and another version of it makes a pass stale", async () => {
    const box = await startedProject(
      { ...RSPEC, "lib/cart.rb": `require "money"\n${CART.replace("+ 10", "- 10")}` },
      {
        prepare(box) {
          box.env.GEM_PATH = `${box.home}/gems:`;
          install(box, "1.0");
        },
      },
    );
    expect((await runTests(box)).verdict).toBe("verified");
    install(box, "2.0");
    expect((await box.json("status", "T-1")).verdict).toBe("unverified");
    const later = new Date(Date.now() + 120_000);
    utimesSync(join(box.home, "gems/gems/money-2.0/lib/money.rb"), later, later);
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/edited after.*money\.rb/)]);
  });
});

function install(box, version) {
  box.write(`../gems/gems/money-${version}/lib/money.rb`, "");
  box.write(`../gems/specifications/money-${version}.gemspec`, `Gem::Specification.new("money", "${version}")`);
}
