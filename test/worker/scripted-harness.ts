import { writeFileSync } from "node:fs";
import { inject } from "vitest";
import { PROJECT, sandbox } from "../support/sandbox.ts";

/** A project with one task, and a `claude` that runs this script, reports this cost, and says what the script printed. */
export async function withAgent(script, { files = {}, cost = 0.25 } = {}) {
  const box = sandbox({ ...PROJECT, ...files });
  const usage = { input_tokens: 900, output_tokens: 100 };
  const report = `JSON.stringify({ ...${JSON.stringify({ is_error: false, total_cost_usd: cost, usage })}, result: fs.readFileSync(0, "utf8") })`;
  const program = `#!/bin/sh\nprompt=$(cat)\n{\n:\n${script}\n} 2>&1 | node -p '${report}'\n`;
  writeFileSync(box.path("../bin/claude"), program, { mode: 0o755 });
  await box.vouch("add", "Fix the discount");
  return box;
}

export const work = (box, ...flags) => box.json("worker", "--harness", "claude", "--retries", "0", ...flags);

export const lastWords = async (box) => (await box.json("show", "T-1")).handoff.what;

/** The options of a test whose worker needs the sandbox. */
export const SANDBOXED = { tags: "slow", skip: !inject("runners").includes("bwrap") };
