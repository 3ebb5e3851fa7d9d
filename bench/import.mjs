import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { peakMemory } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [FEW, MANY] = [10_000, 100_000];

/** Of the time for each of many tasks to that for each of few. */
const MAX_RATIO = 1.5;
const MAX_MIB = 300;

/** Half are done. Every third comes after another, every fourth has a parent, and every fifth a comment. */
const taskNumbered = (n) => ({
  title: `Handle case ${n} of the pricing rules`,
  text: `What is wrong in case ${n}, how to see it, and what done means. `.repeat(8),
  isDone: n % 2 === 0,
  label: `area-${n % 12}`,
  at: new Date(Date.UTC(2025, 0) + n * 61_000).toISOString(),
  after: n % 3 === 0 ? [n - 1] : [],
  parent: n % 4 === 0 ? [n - 3] : [],
  comments: n % 5 === 0 ? ["Seen again in staging."] : [],
});

const FORMATS = {
  Beads: {
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${JSON.stringify({
        id: `bd-${n}`,
        title,
        description: text,
        acceptance_criteria: "- The total is right",
        status: isDone ? "closed" : "open",
        priority: n % 5,
        labels: [label],
        created_at: at,
        updated_at: at,
        dependencies: [
          ...after.map((other) => ({ depends_on_id: `bd-${other}`, type: "blocks" })),
          ...parent.map((other) => ({ depends_on_id: `bd-${other}`, type: "parent-child" })),
        ],
        comments: comments.map((text) => ({ author: "ann", text, created_at: at })),
      })}\n`,
  },
  CSV: {
    head: "id,title,description,status,labels,created,after,parent,comment\n",
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${[n, title, `"${text}"`, isDone ? "done" : "todo", label, at, after, parent, comments]}\n`,
  },
  GitHub: {
    head: "[",
    record: (n, { title, text, isDone, label, at, after, parent, comments }) =>
      `${n > 1 ? "," : ""}${JSON.stringify({
        number: n,
        title,
        body: text,
        state: isDone ? "CLOSED" : "OPEN",
        labels: [{ name: label }],
        createdAt: at,
        blockedBy: { nodes: after.map((number) => ({ number })) },
        parent: parent.map((number) => ({ number }))[0],
        comments: comments.map((body) => ({ author: { login: "ann" }, body, createdAt: at })),
      })}`,
    tail: "]",
  },
};

function writeBacklog(path, { head = "", record, tail = "" }, count) {
  appendFileSync(path, head);
  for (let from = 1; from <= count; from += 1000)
    appendFileSync(path, Array.from({ length: 1000 }, (_, at) => record(from + at, taskNumbered(from + at))).join(""));
  appendFileSync(path, tail);
}

/** One run gives both figures, since beside seconds the probe's time is nothing. */
function measure(project, path, imported, scratch) {
  const prints = new RegExp(`^Imported ${imported} tasks`);
  const began = performance.now();
  const memory = peakMemory(project.vouchSubject("", ["import", path], { prints }), scratch);
  return { seconds: (performance.now() - began) / 1000, memory };
}

function benchFormat(name, scratch) {
  const rows = [FEW, MANY].flatMap((count) => {
    const project = makeProject(scratch, `import-${name}-${count}`, 1);
    const path = join(project.cwd, "backlog");
    writeBacklog(path, FORMATS[name], count);
    const label = `${name}, ${count.toLocaleString("en")} tasks`;
    const runs = [{ label, count, ...measure(project, path, count, scratch) }];
    if (count === MANY) runs.push({ label: `${label}, again`, count, ...measure(project, path, 0, scratch) });
    if (!process.env.BENCH_KEEP) rmSync(project.cwd, { recursive: true });
    return runs;
  });
  const verdicts = rows.map(({ label, count, seconds, memory }) => {
    const ratio = seconds / count / (rows[0].seconds / FEW);
    const isMet = ratio <= MAX_RATIO && memory <= MAX_MIB;
    const figures = [`${seconds.toFixed(1)} s`, `${ratio.toFixed(2)}×`, `${memory.toFixed(0)} MiB`];
    const target = `${isMet ? "within" : "OVER"} ${MAX_RATIO}×, ${MAX_MIB} MiB`;
    console.log(`  ${label.padEnd(42)}${figures.map((figure) => figure.padStart(10)).join("")}   ${target}`);
    return isMet;
  });
  return verdicts.every(Boolean);
}

export function benchImport(scratch) {
  console.log("\nvouch import, SQLite. The ratio is of the time for one task");
  return Object.keys(FORMATS)
    .map((name) => benchFormat(name, scratch))
    .every(Boolean);
}
