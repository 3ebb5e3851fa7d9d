import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import spawn from "cross-spawn";
import type { Environment } from "../checkout/git.ts";
import { VouchError } from "../core/errors.ts";
import type { Invocation } from "./main.ts";
import { type CommandLine, usageError } from "./parse.ts";
import { jsonLine, painterFor, print, STDOUT } from "./terminal.ts";

const priceModule = (sign: string) =>
  `export const discount = (cents, percent) => cents ${sign} (cents * percent) / 100;\n`;

const PROJECT = {
  "package.json": '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/price.js": priceModule("+"),
  "test/price.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/price.js";

test("takes the discount off", () => assert.equal(discount(200, 10), 180));
test("leaves a full price alone", () => assert.equal(discount(200, 0), 200));
`,
};

type Step = { args: string[]; status?: number } | { shown: string; edit(root: string): void };

const STEPS: Step[] = [
  { args: ["init"] },
  { args: ["add", "Fix the discount"] },
  { args: ["add", "Release it", "--after", "T-1"] },
  { args: ["start", "T-1"] },
  {
    shown: "sed -i 's/cents +/cents -/' src/price.js",
    edit: (root) => writeFileSync(join(root, "src/price.js"), priceModule("-")),
  },
  { args: ["run"] },
  {
    shown: "echo '// one more thing' >> src/price.js",
    edit: (root) => appendFileSync(join(root, "src/price.js"), "// one more thing\n"),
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
    await (await import("./showcase.ts")).buildShowcase(place);
    await serving.serveUntilStopped(line, { cwd: place.root, env: place.env }, invocation, { json, isQuiet: true });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** A repository and a home folder of the demo's own. */
export interface DemoPlace {
  home: string;
  root: string;
  env: Environment;
  self: string[];
}

export function run({ root, env }: DemoPlace, [program = "", ...args]: string[], expected = 0, show = false): string {
  const stdio = show ? "inherit" : "pipe";
  const { status, stdout, stderr, error } = spawn.sync(program, args, { cwd: root, env, encoding: "utf8", stdio });
  if (status === expected) return stdout ?? "";
  const message = `The demo stopped: ${error?.message ?? (stderr?.trim() || `a step ended with status ${status}`)}`;
  throw new VouchError("program_not_found", message, "It needs git, node and npm on PATH.");
}

function openShop(home: string, { env: outer, self }: Invocation): DemoPlace {
  // Nothing that names a ledger, an actor or a repository is passed on, so the demo cannot touch a real one.
  const inherited = Object.entries(outer).filter(([name]) =>
    /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|TERM|NO_COLOR)$/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, npm_config_update_notifier: "false" };
  const place = { home, root: join(home, "shop"), env, self };
  for (const [path, text] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(place.root, path)), { recursive: true });
    writeFileSync(join(place.root, path), text);
  }
  writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = you\nemail = you@example.com\n[init]\ndefaultBranch = main\n",
  );
  for (const args of [["init"], ["add", "--all"], ["commit", "--message", "Open the shop"]])
    run(place, ["git", ...args]);
  return place;
}

/** Plays the README's example with this very program. */
function play(place: DemoPlace, outer: Environment, json: boolean): void {
  const paint = painterFor(STDOUT, outer);
  const transcript: { command: string; output: string }[] = [];
  for (const step of STEPS) {
    const command =
      "edit" in step ? step.shown : `vouch ${step.args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`;
    if (!json) print(STDOUT, `${paint("bold", `$ ${command}`)}\n`);
    if ("edit" in step) step.edit(place.root);
    const output = "edit" in step ? "" : run(place, [...place.self, ...step.args], step.status, !json);
    transcript.push({ command, output });
  }
  print(
    STDOUT,
    json
      ? jsonLine({ steps: transcript })
      : "\nThat ran for real, in a repository that is now gone. Begin in yours with: vouch init\n",
  );
}
