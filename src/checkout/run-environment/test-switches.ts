// Finds the variables of the project's own by which its tests are switched off, such as `SKIP_SLOW=1`.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import type { RunPlace, VariableRule } from "../../ecosystems/interface/run-support.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { isTestPath } from "../project/test-paths.ts";

const IS_ON = /^(1|true|yes|y|on)$/i;

const NARROWS = /SKIP|DISABLE|EXCLUDE|ONLY|FILTER|FAST|QUICK|SHORT|OFFLINE/i;

/** These turn more tests on, or say where the tests run. */
const WIDENS =
  /^(CI|GITHUB_ACTIONS|GITLAB_CI|SHLVL)$|(^|_)(RUN|ENABLE|WITH|ALL|FULL|SLOW|LONG|E2E|INTEGRATION|DEBUG|VERBOSE|COLOR)(_|$)/i;

/** What a condition on a variable leads to, where it decides whether a test runs. */
const DECIDES = /skip|pending|ignore|disable|assume|runIf|\b(test|it|describe|context)\s*[.(]/i;

/** How many lines after a condition its consequence is looked for in. */
const REACH = 1;

/** A rule for each switch that is on, and that a test file reads just where it skips or declares a test. */
export function testSwitches({ root, env, files }: RunPlace): VariableRule[] {
  const names = Object.entries(env).flatMap(([name, value = ""]) =>
    /^\w+$/.test(name) && (NARROWS.test(name) || (IS_ON.test(value) && !WIDENS.test(name))) ? name : [],
  );
  if (names.length === 0) return [];
  const read = new RegExp(
    `(?:env|environ|getenv|ENV|Getenv|LookupEnv)\\W{1,3}(?:(?:get|fetch|var)\\W{1,3})?(${names.join("|")})\\b`,
    "g",
  );
  const found = new Set<string>();
  for (const path of files.filter((file) => isTestPath(file) && ecosystemOf(file))) {
    const file = join(root, path);
    const text =
      unlessDiskFails(() => statSync(file).size <= LIMITS.comparedFileBytes && readFileSync(file, "latin1")) || "";
    for (const { 1: name = "", index } of text.matchAll(read)) {
      const lines = text.slice(text.lastIndexOf("\n", index) + 1, index + LIMITS.lineLength).split("\n", 1 + REACH);
      // The line below counts only after a condition that opens a block.
      const near = /\bif\b.*[{:]\s*$/.test(lines[0] ?? "") ? lines.join() : (lines[0] ?? "");
      if (DECIDES.test(near.replaceAll(name, ""))) found.add(name);
    }
  }
  return [...found].map((name) => ({
    name: new RegExp(name),
    isHarmless: (value) => /^(0|false|no|off)$/i.test(value),
  }));
}
