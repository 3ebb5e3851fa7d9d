import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import spawn from "cross-spawn";
import { VouchError } from "../../core/errors/errors.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Invocation } from "../command-spec/command-spec.ts";

export const priceModule = (sign: string) =>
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

export function openShop(home: string, { env: outer, self }: Invocation): DemoPlace {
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
