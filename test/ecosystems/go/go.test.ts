import { expect, test } from "vitest";
import { variables } from "../../../src/ecosystems/go/run-support.ts";
import { read } from "../../support/reports.ts";
import { sandbox } from "../../support/sandbox.ts";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";

const GO = needing("go");

const price = (discount, imports = "", more = "") =>
  `package shop\n${imports}\nfunc Discount(price int) int { ${discount} }\n${more}\n`;
const FIXED = price("return price - 20");

const SHOP = {
  "go.mod": "module shop\ngo 1.19\n",
  "price.go": price("return price"),
  "price_test.go": `package shop
import "testing"
func TestAddsItems(t *testing.T) { t.Log("seen only with -v") }
func TestRoundsDown(t *testing.T) {}
func TestRefunds(t *testing.T) { t.Skip("later") }
func TestDiscount(t *testing.T) {
	if Discount(200) != 180 {
		t.Error("too dear")
	}
}
`,
};
const running = (run) => ({ ...SHOP, "vouch.toml": `[checks.tests]\nrun = ${JSON.stringify(run)}\nkind = "tests"\n` });
const fix = (box) => box.write("price.go", FIXED);

test.for(CALLERS)("%s does a whole task", GO, async ([, env]) => {
  await expectWholeTask(await startedProject(SHOP, { env }), { runner: "go test", fix });
});

test(
  "through a script and without -v, all tests are named, the output is Go's own, and no cache answers",
  GO,
  async () => {
    const box = await startedProject(running(["sh", "-c", "go test ./..."]));
    const withoutTimes = (text) => text.replace(/[\d.]+s\b/g, "");
    const failing = await runTests(box);
    expect(withoutTimes(failing.log)).toContain(withoutTimes(box.exec(["go", "test", "./..."]).stdout).trim());
    expect(failing.log).not.toMatch(/seen only|=== RUN/);
    fix(box);
    box.sh("go test ./...");
    const passing = await runTests(box);
    expect(passing).toMatchObject({ verdict: "verified", tests: { passed: 3, skipped: 1 } });
    expect(passing.log).not.toContain("(cached)");
  },
);

test("a cached result of a Go that is started by its path is no pass", GO, async () => {
  const box = await startedProject(running(["sh", "-c", '"$(go env GOROOT)/bin/go" test -v ./...']), { prepare: fix });
  box.sh("sleep 2; go test -v ./...");
  expect(await runTests(box)).toMatchObject({ outcome: "unavailable", reason: expect.stringContaining("(cached)") });
});

test("output without a final newline hides no test, and subtests count", GO, async () => {
  const box = await startedProject(SHOP);
  box.write(
    "price.go",
    price('fmt.Print("working"); return price - 20', 'import "fmt"', 'func init() { fmt.Print("hi") }'),
  );
  box.write(
    "more_test.go",
    'package shop\nimport "testing"\nfunc TestAll(t *testing.T) { t.Run("a b", func(*testing.T) { Discount(1) }) }\n',
  );
  const run = await runTests(box);
  expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 5, skipped: 1 } });
  expect(read("working--- PASS: TestAll (0.00s)\n").named("passed")).toEqual(["TestAll"]);
});

test("a package that does not build fails, and one that prints results and exits does not pass", GO, async () => {
  const box = await startedProject(SHOP);
  box.write("price.go", price("return"));
  expect(await runTests(box)).toMatchObject({ verdict: "failing", tests: { passed: 0, failed: 1, failures: ["./"] } });

  const results = ["AddsItems", "RoundsDown", "Discount"].map(
    (name) => `=== RUN   Test${name}\n--- PASS: Test${name} (0.00s)\n`,
  );
  const forge = `func init() { fmt.Print(${JSON.stringify(`${results.join("")}PASS\n`)}); os.Exit(0) }`;
  box.write("price.go", price("return price", 'import ("fmt"; "os")', forge));
  expect(await runTests(box)).toMatchObject({ verdict: "needs-review", tests: null });
});

test("GOFLAGS that select tests need review, and those that `go env -w` has saved are left out", GO, async () => {
  const box = await startedProject(SHOP);
  const narrowed = await runTests(box.with({ GOFLAGS: "-run=Adds" }));
  expect(narrowed.messages).toContainEqual(expect.stringContaining("GOFLAGS=-run=Adds"));
  box.sh("go env -w GOFLAGS=-run=Adds");
  expect(await runTests(box)).toMatchObject({ verdict: "failing" });
  fix(box);
  expect(await runTests(box.with({ GOFLAGS: "-mod=mod -buildvcs=false" }))).toMatchObject({ verdict: "verified" });
});

test("CGO_ENABLED=0 needs review where it leaves tests out of the build", GO, async () => {
  const cgoTest = '//go:build cgo\n\npackage shop\nimport "testing"\nfunc TestNative(t *testing.T) { t.Fail() }\n';
  const box = await startedProject({ ...SHOP, "native_test.go": cgoTest }, { env: { CGO_ENABLED: "0" } });
  fix(box);
  expect((await runTests(box)).messages).toEqual([expect.stringContaining("CGO_ENABLED=0")]);
});

const OWN_ARCH = process.arch.replace("x64", "amd64");

test.for([
  ["CGO_ENABLED=0", "a_test.go", "package a", true],
  ["CGO_ENABLED=0", "a_cgo_test.go", "package a", true],
  ["CGO_ENABLED=0", "a_test.go", "//go:build !(cgo && linux)\n\npackage a", true],
  ["CGO_ENABLED=0", "a_test.go", "//go:build !(windows || !cgo)\n\npackage a", false],
  ["CGO_ENABLED=0", "a_test.go", "// +build linux,cgo\n\npackage a", false],
  ["CGO_ENABLED=0", "a.go", 'package a\nimport "C"', false],
  ["CGO_ENABLED=0", "vendor/b/b.go", 'package b\nimport "C"', true],
  ["CGO_ENABLED=1", "a.go", 'package a\nimport "C"', true],
  ["GOARCH=mips", `a_${OWN_ARCH}_test.go`, "package a", false],
  ["GOARCH=mips", "a_test.go", "//go:build !mips\n\npackage a", false],
  [`GOARCH=${OWN_ARCH}`, `a_${OWN_ARCH}_test.go`, "package a", true],
  ["GOOS=plan9", "a_test.go", "package a", true],
  ["GOFLAGS=-race", "a_test.go", "//go:build !race\n\npackage a", false],
  ["GOFLAGS=-race", "a.go", "//go:build !race\n\npackage a", true],
])("whether %s is harmless beside %s with %j: %s", ([setting, path, text, isHarmless]) => {
  const [name, value] = setting.split("=");
  const rule = variables.find((one) => one.name.test(name));
  expect(rule.isHarmless(value, { root: sandbox({ [path]: text }).path("."), files: [path] })).toBe(isHarmless);
});
