import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const FILES = 20_000;

export async function benchStatus(scratch) {
  const project = makeProject(scratch, "files", FILES);
  // One task's run is from before an edit and the other's from after, so both answers are timed on one checkout.
  for (const agent of ["stale", "fresh"]) {
    project.write("src/price.js", `// ${agent}\n`);
    project.vouch("add", `Be ${agent}`);
    project.vouch("next", "--as", agent);
    project.vouch("run", "--as", agent);
  }
  // The hash cache does not trust files that are under two seconds old.
  await sleep(2100);
  const subjects = [
    project.subject("list and lstat (the floor)", [
      process.execPath,
      fileURLToPath(new URL("floor.cjs", import.meta.url)),
    ]),
    project.vouchSubject("vouch status, fresh", ["status", "--as", "fresh"], { maxRatio: 1.6 }),
    project.vouchSubject("vouch status, stale", ["status", "--as", "stale"], { maxRatio: 1.6, status: 1 }),
    project.subject("git status", ["git", "status", "--porcelain"]),
  ];
  return compare(`${FILES.toLocaleString("en")} files`, subjects, scratch);
}
