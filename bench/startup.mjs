// This build against the last release, on the commands and hooks that agents call most.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hookSubjects, withTaskHeld } from "./agents.mjs";
import { everydayCommands } from "./everyday.mjs";
import { median, milliseconds, report, sampleInTurns, times } from "./measure.mjs";
import { newProjectWithTasks } from "./tasks.mjs";

const RELEASE = "5a740b7";
const TARGET = 1.1;

/** To install it takes minutes, so BENCH_RELEASE may name a checkout of it that is built already. */
function builtRelease(scratch) {
  if (process.env.BENCH_RELEASE) return process.env.BENCH_RELEASE;
  const folder = join(scratch, "release");
  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: "pipe" });
  run(scratch, "git", "clone", "--no-checkout", fileURLToPath(new URL("..", import.meta.url)), folder);
  run(folder, "git", "checkout", RELEASE);
  run(folder, "npm", "ci");
  return folder;
}

export async function benchStartup(scratch) {
  const released = join(builtRelease(scratch), "dist", "vouch.cjs");
  // Each build has a ledger of its own, since the release cannot open a later format.
  const old = withTaskHeld(await newProjectWithTasks(scratch, "released", released));
  const current = withTaskHeld(await newProjectWithTasks(scratch, "current"));
  const [ofRelease, ofThis] = [old, current].map((project) => [...everydayCommands(project), ...hookSubjects(project)]);
  console.log(`\nAgainst release ${RELEASE}: its time, this build's, and their ratio`);
  const verdicts = ofThis.map((subject, index) => {
    const [before, now] = sampleInTurns([ofRelease[index], subject]);
    // The two runs of a round are next to each other, so their ratio varies far less than either time.
    const ratio = median(now.map((time, round) => time / before[round]));
    const figures = [milliseconds(median(before)), milliseconds(median(now)), times(ratio)];
    return report(subject.name, figures, `${TARGET}×`, ratio <= TARGET);
  });
  return verdicts.every(Boolean);
}
