// What `vouch land` costs, beside merging the same branches and testing them one by one.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openVouch } from "../dist/lib/index.js";
import { report, times } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const SIZES = [1, 12, 120];
/** Beyond this, one by one takes minutes, and is known to cost a run for each task. */
const MOST_SINGLY = 12;
const [TESTS, WAIT_MS] = [10, 30];
const SUITE = ["node", "--test", "test/parts.test.js"];

/** It counts its own runs, so neither side is taken at its word. */
const suiteText = (counter) => `const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
fs.appendFileSync(${JSON.stringify(counter)}, ".");
const parts = fs.readdirSync("parts").map((name) => require(\`../parts/\${name}\`));
test("each part has a route of its own", () => assert.equal(new Set(parts.map(({ route }) => route)).size, parts.length));
${Array.from({ length: TESTS }, (_, index) => `test("case ${index}", () => new Promise((done) => setTimeout(done, ${WAIT_MS})));`).join("\n")}
`;

const inProject = ({ cwd, env }, [program, ...args]) => spawnSync(program, args, { cwd, env, encoding: "utf8" });

const git = ({ cwd, env }, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();

/** Has each task add a part on a branch of its own, and hands it off verified. */
async function finishTask(project, vouch, number, route) {
  git(project, "checkout", "--quiet", "-b", `task-${number}`, "main");
  const { id: task } = await vouch.call("create_task", { title: `Add part ${number}` });
  await vouch.call("set_status", { task, status: "doing" });
  project.write(`parts/part${number}.js`, `exports.route = "/${route}";\n`);
  git(project, "add", "--all");
  git(project, "commit", "--quiet", "--message", `Add part ${number}`);
  await vouch.call("run_checks", { task });
  await vouch.call("set_status", { task, status: "done", handoff_notes: "Added" });
  git(project, "checkout", "--quiet", "main");
}

/** What a merge queue without batches does. Returns how many it merged. */
function oneByOne(project, count) {
  let merged = 0;
  for (let number = 1; number <= count; number++) {
    git(project, "merge", "--quiet", "--no-ff", "--no-edit", `task-${number}`);
    if (inProject(project, SUITE).status === 0) merged++;
    else git(project, "reset", "--quiet", "--hard", "HEAD^");
  }
  return merged;
}

const together = (project) =>
  JSON.parse(inProject(project, [process.execPath, project.cli, "land", "--json"]).stdout).landed.length;

/** Runs an action on the project, and puts it back as it was, with its ledger. */
async function andUndo({ cwd }, action) {
  const copy = mkdtempSync(`${cwd}-copy-`);
  cpSync(cwd, copy, { recursive: true });
  const result = await action();
  rmSync(cwd, { recursive: true });
  cpSync(copy, cwd, { recursive: true });
  rmSync(copy, { recursive: true });
  return result;
}

/** The most runs that one clash may cost: 13 among twelve, and two more for each doubling. */
const mostRuns = (count, hasClash) => (hasClash ? 5 + 2 * Math.ceil(Math.log2(count)) : 1);

async function compareAt(project, counter, count, hasClash) {
  const measure = (lander) =>
    andUndo(project, () => {
      writeFileSync(counter, "");
      const began = performance.now();
      const landed = lander(project, count);
      const time = performance.now() - began;
      const runs = readFileSync(counter).length;
      if (landed !== count - Number(hasClash) || inProject(project, SUITE).status !== 0)
        throw new Error(`${lander.name} landed ${landed} of ${count}, or left main failing.`);
      return { time, runs };
    });
  const plain = count <= MOST_SINGLY ? await measure(oneByOne) : undefined;
  const landing = await measure(together);
  const figuresOf = ({ runs, time }) => [`${runs}`, `${(time / 1000).toFixed(1)} s`];
  const figures = plain
    ? [...figuresOf(plain), ...figuresOf(landing), times(landing.time / plain.time)]
    : ["", "", ...figuresOf(landing), ""];
  const most = mostRuns(count, hasClash);
  const name = `${count} ${hasClash ? "with one clash" : "sound"}`;
  return { time: landing.time, isMet: report(name, figures, `${most} runs`, landing.runs <= most) };
}

export async function benchLanding(scratch) {
  const [project, counter] = [makeProject(scratch, "landing", 200), join(scratch, "landing-runs")];
  project.write("vouch.toml", `[checks.tests]\nrun = "${SUITE.join(" ")}"\n`);
  project.write("test/parts.test.js", suiteText(counter));
  project.write("parts/home.js", 'exports.route = "/";\n');
  git(project, "checkout", "--quiet", "-B", "main");
  git(project, "add", "--all");
  git(project, "commit", "--quiet", "--message", "Add the suite");

  async function finishTasks(from, to, routeOf = (number) => number) {
    const vouch = openVouch(project);
    for (let number = from; number <= to; number++) await finishTask(project, vouch, number, routeOf(number));
    await vouch.close();
  }

  console.log("\nLanding, against merging and testing one by one");
  report("tasks", ["runs", "singly", "runs", "land", "ratio"]);
  const [sound, clashing] = [[], []];
  let finished = 0;
  for (const count of SIZES) {
    await finishTasks(finished + 1, count - 1);
    // The last task takes the route of the middle one.
    if (count > 1)
      await andUndo(project, async () => {
        await finishTasks(count, count, () => count / 2);
        clashing.push(await compareAt(project, counter, count, true));
      });
    await finishTasks(count, count);
    sound.push(await compareAt(project, counter, count, false));
    finished = count;
  }
  const [usual, large] = SIZES.slice(-2);
  const growths = Object.entries({ sound, "with one clash": clashing }).map(([name, results]) => {
    const ratio = results.at(-1).time / results.at(-2).time;
    return report(
      `${large} against ${usual}, ${name}`,
      ["", "", "", "", times(ratio)],
      `${large / usual}×`,
      ratio <= large / usual,
    );
  });
  return [...sound, ...clashing].every(({ isMet }) => isMet) && growths.every(Boolean);
}
