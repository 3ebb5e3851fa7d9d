// Old and big repositories: a long history with finished tasks in it, and the first start among many files.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compare, median, report, sampleInTurns } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [COMMITS, AWAITED, RECHECKED, FILES] = [30_000, 20, 300, 50_000];
const [MAX_READY, MAX_SECONDS] = [4, 3];

const gitIn =
  ({ cwd, env }) =>
  (args, input) =>
    execFileSync("git", args, { cwd, env, input, stdio: "pipe", encoding: "utf8" });

export function oldProject(scratch, name) {
  const project = makeProject(scratch, name, 0);
  const git = gitIn(project);
  project.write("vouch.toml", '[checks.ok]\nrun = "true"\n');
  git(["commit", "--all", "--message", "Check nothing"]);
  const ref = git(["symbolic-ref", "HEAD"]).trim();
  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const text = `export const value = ${n};\n`;
    const head = `commit ${ref}\ncommitter bench <bench@example.com> ${1.6e9 + n} +0000\ndata 1\nx\n${n ? "" : `from ${ref}^0\n`}`;
    return `${head}M 100644 inline src/d${n % 20}/f${n % 37}.js\ndata ${text.length}\n${text}\n`;
  });
  git(["fast-import", "--quiet"], commits.join(""));
  git(["reset", "--hard"]);
  return project;
}

/** Each task edits the same five files, and is committed. It adds a line to four of them, and overwrites the fifth. */
export async function finishTasks(project, from, to) {
  const { openVouch } = await import(new URL("lib/index.js", pathToFileURL(project.cli)));
  const vouch = openVouch({ cwd: project.cwd, env: project.env });
  for (let n = from; n < to; n++) {
    const { id: task } = await vouch.call("create_task", { title: `Case ${n}` });
    await vouch.call("set_status", { task, status: "doing" });
    const lines = Array.from({ length: n + 1 }, (_, line) => `export const case${line} = ${line};\n`);
    for (const part of [1, 2, 3, 4]) project.write(`src/d${part}/f${part}.js`, lines.join(""));
    project.write("src/d5/f5.js", lines.at(-1));
    await vouch.call("run_checks", { task });
    await vouch.call("set_status", { task, status: "done", handoff_notes: "Handled." });
    gitIn(project)(["commit", "--all", "--message", `Case ${n}`]);
  }
  await vouch.close();
}

function reportSeconds(subject) {
  const seconds = median(sampleInTurns([subject], { warmUps: 0, rounds: 3 })[0]) / 1000;
  return report(subject.name, [`${seconds.toFixed(1)} s`], `${MAX_SECONDS} s`, seconds <= MAX_SECONDS);
}

const removing = (project, folder) => () =>
  rmSync(join(project.cwd, ".git/vouch", folder), { recursive: true, force: true });

export async function benchHistory(scratch) {
  const project = oldProject(scratch, "old");
  await finishTasks(project, 0, AWAITED);
  project.vouch("add", "Release", "--after", Array.from({ length: AWAITED }, (_, n) => `T-${n + 1}`).join());
  const cold = { prepare: removing(project, "cache/unmerged"), prints: /Release/, maxRatio: MAX_READY };
  const isReadyQuick = compare(
    `${COMMITS.toLocaleString("en")} commits, and a task that comes after ${AWAITED} finished ones`,
    [
      project.subject("node -e 0", [process.execPath, "-e", "0"]),
      project.vouchSubject("vouch ready, cold", ["ready"], cold),
    ],
    scratch,
  );
  await finishTasks(project, AWAITED, RECHECKED);
  const isRecheckQuick = reportSeconds(
    project.vouchSubject(`vouch recheck of ${RECHECKED} tasks`, ["recheck"], { prints: /hold/ }),
  );
  return isReadyQuick && isRecheckQuick;
}

export function benchFirstStart(scratch) {
  const project = makeProject(scratch, "first-start", FILES);
  console.log(`\n${FILES.toLocaleString("en")} files`);
  function prepare() {
    removing(project, "")();
    project.vouch("add", "Begin");
  }
  const start = (name) => reportSeconds(project.vouchSubject(name, ["start", "T-1"], { prepare }));
  const isLooseQuick = start("the first start, on loose objects");
  gitIn(project)(["gc", "--quiet"]);
  return start("the first start, in a packed clone") && isLooseQuick;
}
