import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { compare, peakMemory, report, timeInTurns, times } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [FEW, MANY] = [20_000, 200_000];
/** To the floor, and to `git status`. */
const [MAX_RATIO, MAX_RATIO_TO_GIT] = [1.4, 3];

/** Of the time for each of many files to that for each of few. */
const MAX_GROWTH = 1.1;

const [LARGE_BYTES, MAX_MIB] = [2 ** 31, 100];

async function subjectsOn(scratch, name, files, more) {
  const project = makeProject(scratch, name, files);
  // One task's run is from before an edit and the other's from after, so both answers are timed on one checkout.
  for (const agent of ["stale", "fresh"]) {
    project.write("src/price.js", `// ${agent}\n`);
    project.vouch("add", `Be ${agent}`);
    project.vouch("next", "--as", agent);
    project.vouch("run", "--as", agent);
  }
  // The hash cache does not trust files that are under two seconds old.
  await sleep(2100);
  const floor = [process.execPath, fileURLToPath(new URL("floor.cjs", import.meta.url))];
  return [
    project.subject("list and lstat (the floor)", floor, more),
    project.vouchSubject("vouch status, fresh", ["status", "--as", "fresh"], { maxRatio: MAX_RATIO, ...more }),
    project.vouchSubject("vouch status, stale", ["status", "--as", "stale"], {
      maxRatio: MAX_RATIO,
      status: 1,
      ...more,
    }),
    project.subject("git status", ["git", "status", "--porcelain"], more),
  ];
}

export async function benchStatus(scratch) {
  const subjects = await subjectsOn(scratch, "status", FEW);
  const medians = timeInTurns(subjects);
  const [, fresh, stale, git] = medians;
  const ratio = Math.max(fresh, stale) / git;
  return [
    compare(`${FEW.toLocaleString("en")} files`, subjects, scratch, medians),
    report(
      "vouch status against git status",
      ["", times(ratio), ""],
      `${MAX_RATIO_TO_GIT}×`,
      ratio <= MAX_RATIO_TO_GIT,
    ),
  ].every(Boolean);
}

function benchLargeFile(scratch) {
  const project = makeProject(scratch, "large-file", 1);
  project.vouch("add", "Hash it");
  project.vouch("next");
  project.vouch("run");
  project.write("large.bin", "");
  truncateSync(join(project.cwd, "large.bin"), LARGE_BYTES);
  const memory = peakMemory(project.vouchSubject("", ["status"], { status: 1, prints: /large\.bin/ }), scratch);
  rmSync(project.cwd, { recursive: true });
  return report(
    "vouch status, with a new file of 2 GiB",
    [`${memory.toFixed(0)} MiB`],
    `${MAX_MIB} MiB`,
    memory <= MAX_MIB,
  );
}

export async function benchFiles(scratch) {
  const many = await subjectsOn(scratch, "many-files", MANY, { every: 3 });
  const [, few] = await subjectsOn(scratch, "few-files", FEW);
  const medians = timeInTurns([...many, few]);
  const growth = medians[1] / MANY / (medians.at(-1) / FEW);
  return [
    compare(`${MANY.toLocaleString("en")} files`, many, scratch, medians),
    report(
      `for each file, against ${FEW.toLocaleString("en")} files`,
      [times(growth)],
      `${MAX_GROWTH}×`,
      growth <= MAX_GROWTH,
    ),
    benchLargeFile(scratch),
  ].every(Boolean);
}
