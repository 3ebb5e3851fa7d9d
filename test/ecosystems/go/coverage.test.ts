import { expect, test } from "vitest";
import { runWith } from "../coverage.ts";
import { needing, startedProject } from "../whole-task.ts";

const GO = needing("go");

const FEE = `// Package fee says what an order costs to send.
package fee

const limit = 20

func Of(weight int) int {
	base := 5
	switch {
	case weight > limit:
		// Freight.
		extra := weight - limit
		return base + extra
	case weight < 0:
		panic("no weight")
	}
rounds:
	for i := 0; i < 2; i++ {
		if i == 0 {
			continue rounds
		} else if i > 5 {
			base++
		}
	}
	return base
}
`;

const testOf = (imports, body) =>
  `package shop\nimport (\n"testing"\n${imports}\n)\nfunc TestFee(t *testing.T) {\n${body}\n}\n`;
const CALLS = testOf('"shop/fee"', "if fee.Of(1) != 5 { t.Fail() }");
const MAIN = 'package main\n\nfunc main() {\n\tprintln("sent")\n}\n';

const project = (run = "go test ./...") =>
  startedProject({ "go.mod": "module shop\ngo 1.19\n", "vouch.toml": `[checks.tests]\nrun = "${run}"\n` });

test("go test shows which changed lines ran, across packages, and prints what it does without Vouch", GO, async () => {
  const box = await project();
  const { files, log } = await runWith(box, {
    "fee/fee.go": FEE,
    "fee/fee_plan9.go": "package fee\n\nfunc other() int {\n\treturn 1\n}\n",
    "cmd/send/main.go": MAIN,
    "fee_test.go": CALLS,
  });
  expect(files).toEqual({
    "fee/fee.go": { ran: "7-9, 13, 16-20, 24", missed: "11-12, 14, 21" },
    "fee/fee_plan9.go": { unknown: "4", reason: "it may be left out of this build" },
    "cmd/send/main.go": { missed: "4" },
  });
  const lines = (text) =>
    text
      .replace(/[\d.]+s$/gm, "")
      .trim()
      .split("\n")
      .sort();
  expect(lines(log)).toEqual(lines(box.sh("go test -count=1 ./...")));
});

test("a program that a test builds is watched too", GO, async () => {
  const body = 'if exec.Command("go", "run", "./cmd/send").Run() != nil { t.Fail() }';
  const { files } = await runWith(await project(), {
    "cmd/send/main.go": MAIN,
    "fee_test.go": testOf('"os/exec"', body),
  });
  expect(files).toEqual({ "cmd/send/main.go": { ran: "4" } });
});

test("an error names the file, line and column that it does without Vouch", GO, async () => {
  const box = await project();
  box.write("fee/fee.go", FEE.replace("base := 5", "base := five"));
  box.write("fee_test.go", CALLS);
  expect((await box.run("run", "tests")).stdout).toContain("fee/fee.go:7:10: undefined: five");
});

test("Go's own coverage is left alone", GO, async () => {
  const { files } = await runWith(await project("go test -cover ./..."), { "fee/fee.go": FEE, "fee_test.go": CALLS });
  expect(files["fee/fee.go"]).toEqual({ unknown: expect.any(String), reason: "go test ran with -cover" });
});
