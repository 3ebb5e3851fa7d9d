import { rmSync } from "node:fs";
import { join } from "node:path";
import { FORMATS, writeBacklog } from "./backlog.mjs";
import { peakMemory, report, times } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [FEW, MANY] = [10_000, 100_000];

/** Of the time for each of many tasks to that for each of few. */
const MAX_RATIO = 1.5;
const MAX_MIB = 300;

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
    const figures = [`${seconds.toFixed(1)} s`, times(ratio), `${memory.toFixed(0)} MiB`];
    return report(label, figures, `${MAX_RATIO}×, ${MAX_MIB} MiB`, isMet);
  });
  return verdicts.every(Boolean);
}

export function benchImport(scratch) {
  console.log("\nvouch import, SQLite. The ratio is of the time for one task");
  return Object.keys(FORMATS)
    .map((name) => benchFormat(name, scratch))
    .every(Boolean);
}
