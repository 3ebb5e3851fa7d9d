import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../system/environment/environment.ts";
import { print, STDOUT } from "../../system/process/stdio.ts";
import { jsonLine } from "../../util/text/escape.ts";
import type { Invocation } from "../command-spec/command-spec.ts";
import { type DemoPlace, openShop, priceModule, run } from "../demo/shop.ts";
import { painterFor } from "../output/colours.ts";
import { type CommandLine, usageError } from "../parser/parser.ts";

type Step = { args: string[]; status?: number } | { shown: string; edit(place: DemoPlace): void };

/** Makes the branch of an agent that skipped the failing test instead of fixing the bug. */
function skipOnBranch(place: DemoPlace): void {
  const tests = join(place.root, "test/price.test.js");
  run(place, ["git", "checkout", "-b", "fix-discount"]);
  writeFileSync(tests, readFileSync(tests, "utf8").replace('test("takes', 'test.skip("takes'));
  run(place, ["git", "commit", "--all", "--message", "Fix the discount"]);
  run(place, ["git", "checkout", "main"]);
}

const STEPS: Step[] = [
  { shown: "# An agent says that its branch fixes the discount, and that all tests pass.", edit: skipOnBranch },
  { args: ["check", "fix-discount"], status: 1 },
  { args: ["init"] },
  { args: ["add", "Fix the discount"] },
  { args: ["add", "Release it", "--after", "T-1"] },
  { args: ["start", "T-1"] },
  {
    shown: "sed -i 's/cents +/cents -/' src/price.js",
    edit: ({ root }) => writeFileSync(join(root, "src/price.js"), priceModule("-")),
  },
  { args: ["run"] },
  {
    shown: "echo '// one more thing' >> src/price.js",
    edit: ({ root }) => appendFileSync(join(root, "src/price.js"), "// one more thing\n"),
  },
  { args: ["status"], status: 1 },
  { args: ["run"] },
  { args: ["done", "-m", "Discount is subtracted"] },
];

export async function runDemo(line: CommandLine, invocation: Invocation, json: boolean): Promise<void> {
  const serving = line.global("--serve") === undefined ? undefined : await import("./serve.ts");
  if (!serving && line.global("--port") !== undefined) throw usageError("--port goes with --serve.", "Add --serve.");
  serving?.serverFlags(line);
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "vouch-demo-")));
  try {
    const place = openShop(home, invocation);
    if (!serving) return play(place, invocation.env, json);
    if (!json) print(STDOUT, "Filling a small shop's ledger, with real edits and runs…\n");
    await (await import("../demo/demo.ts")).buildShowcase(place);
    await serving.serveUntilStopped(line, { cwd: place.root, env: place.env }, invocation, { json, isQuiet: true });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Plays the README's example by running this same executable. */
function play(place: DemoPlace, outer: Environment, json: boolean): void {
  const paint = painterFor(STDOUT, outer);
  const transcript: { command: string; output: string }[] = [];
  for (const step of STEPS) {
    const command =
      "edit" in step ? step.shown : `vouch ${step.args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`;
    if (!json) print(STDOUT, `${paint("bold", `$ ${command}`)}\n`);
    if ("edit" in step) step.edit(place);
    const output = "edit" in step ? "" : run(place, [...place.self, ...step.args], step.status, !json);
    transcript.push({ command, output });
  }
  print(
    STDOUT,
    json
      ? jsonLine({ steps: transcript })
      : "\nThat ran for real, in a repository that is now gone. Begin in yours with: vouch check\n",
  );
}
