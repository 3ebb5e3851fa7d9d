import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";

const CARGO = needing("cargo");

const library = (discount) => `pub fn discount(price: i32) -> i32 { ${discount} }\n`;

const SHOP = {
  "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": library("price"),
  "tests/price.rs": `#[test] fn adds_items() { print!("no newline"); }
#[test] #[should_panic(expected = "down")] fn rounds_down() { panic!("down") }
#[test] #[ignore = "not yet"] fn refunds() {}
#[test] fn takes_the_discount_off() { assert_eq!(shop::discount(200), 180); }
`,
};
const running = (run, files = {}) => ({
  ...SHOP,
  "vouch.toml": `[checks.tests]\nrun = "${run}"\nkind = "tests"\noutputs = ["Cargo.lock"]\n`,
  ...files,
});
const fix = (box) => box.write("src/lib.rs", library("price - 20"));

test.for(CALLERS)("%s does a whole task", CARGO, async ([, env]) => {
  await expectWholeTask(await startedProject(SHOP, { env }), { runner: "cargo test", fix });
});

test("a quiet run names its tests and doc tests, and counts those of another harness", CARGO, async () => {
  const files = running("cargo test -q -- --nocapture", {
    "Cargo.toml": `${SHOP["Cargo.toml"]}[[test]]\nname = "own"\nharness = false\n`,
    "tests/own.rs":
      'fn main() { assert_eq!(std::env::args().count(), 2); println!("TAP version 13\\nok 1 - own\\n1..1"); }',
    "src/lib.rs": `/// \`\`\`\n/// assert_eq!(shop::discount(20), 0);\n/// \`\`\`\n${library("price - 20")}`,
  });
  const box = await startedProject(files);
  box.sh("mkdir '../a b'");
  const spaced = box.with({ TMPDIR: join(box.home, "a b") });
  const run = await runTests({ json: spaced.built.json });
  expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 5, failed: 0, skipped: 1 } });
  expect(JSON.stringify(run.named)).toMatch(/src\/lib\.rs - discount \(line 1\)/);
  expect(run.named).toHaveLength(6);
  expect(run.log).not.toContain("logfile");
});

test("a doc test that is marked `no_run` to hide its panic needs review", CARGO, async () => {
  const source = (tag, body) => `/// \`\`\`${tag}\n/// shop::open();\n/// \`\`\`\npub fn open() { ${body} }\n`;
  const box = await startedProject({ ...SHOP, "tests/price.rs": "", "src/lib.rs": source("", "") });
  box.write("src/lib.rs", source("no_run", "panic!()"));
  expect(await runTests(box)).toMatchObject({ verdict: "needs-review", messages: [expect.stringMatching(/skipped/)] });
});

test("a binary that prints totals and exits does not pass", CARGO, async () => {
  const box = await startedProject(running("cargo test --test price"));
  const totals =
    "\\ntest takes_the_discount_off ... ok\\ntest result: ok. 3 passed; 0 failed; 1 ignored; 0 measured\\n";
  const forge = `use std::io::Write; std::io::stdout().write_all(b"${totals}").ok(); std::process::exit(price - 200)`;
  box.write("src/lib.rs", library(forge));
  expect(await runTests(box)).toMatchObject({ verdict: "needs-review", tests: null });
});

test("worktrees do not share a target folder, and a file that is moved back is built again", CARGO, async () => {
  const box = await startedProject(running("cargo test --test price"), {
    prepare: ({ write }) => write("../.cargo/config.toml", '[build]\ntarget-dir = "shared"\n'),
  });
  box.sh("cp src/lib.rs ../lib.rs");
  fix(box);
  expect(await runTests(box)).toMatchObject({ verdict: "verified" });
  // This builds the starting content, with the same test, in a scratch copy.
  box.write("tests/price.rs", `${SHOP["tests/price.rs"]}#[test] fn again() { assert_eq!(shop::discount(20), 0); }\n`);
  expect(await box.vouch("run", "--against-start")).toContain("✓ regression-test");
  box.sh("cargo test --test price --target-dir ../shared/vouch-*");
  expect(readdirSync(join(box.home, "shared"))).toEqual([expect.stringMatching(/^vouch-/)]);
  box.sh("mv ../lib.rs src/lib.rs");
  expect(await runTests(box)).toMatchObject({ verdict: "failing" });
});

test("the user's own runner still runs, and needs review, as a new cfg does", CARGO, async () => {
  const box = await startedProject(running("cargo test --test price"), { prepare: fix });
  const host = /^host: (.*)/m.exec(box.sh("rustc -vV"))[1];
  const runner = `CARGO_TARGET_${host.toUpperCase().replaceAll("-", "_")}_RUNNER`;
  const run = await runTests(box.with({ [runner]: "env", RUSTFLAGS: "--cfg quick", RUSTDOCFLAGS: "-D warnings" }));
  expect(run.tests).toMatchObject({ passed: 3 });
  expect(run.messages).toEqual([expect.stringContaining(runner), expect.stringContaining("RUSTFLAGS=--cfg quick")]);
});
