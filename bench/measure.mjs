import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WARM_UPS = 3;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** `prepare` is not timed. `prints` keeps a subject from being quick by failing. */
function runOnce({ argv, cwd, env, input, status = 0, prepare, prints = /^/ }) {
  prepare?.();
  const began = performance.now();
  const result = spawnSync(argv[0], argv.slice(1), { cwd, env, input, maxBuffer: 1 << 28 });
  const elapsed = performance.now() - began;
  if (result.status !== status || !prints.test(result.stdout.toString("utf8", 0, 4096)))
    throw new Error(`${argv.join(" ")} ended with ${result.status}: ${result.stderr}${result.stdout}`);
  return elapsed;
}

/** The median wall time of each whole process. */
export const timeInTurns = (subjects) => sampleInTurns(subjects).map(median);

/**
 * Each subject's wall time in each round. The subjects take turns, so that a busy moment slows them all alike.
 * One that takes seconds can sit out all but `every` so many rounds.
 */
export function sampleInTurns(subjects, { warmUps = WARM_UPS, rounds = ROUNDS } = {}) {
  const samples = subjects.map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) {
      if (subject.every && round !== -1 && round % subject.every !== Math.min(subject.every >> 1, rounds - 1)) continue;
      const elapsed = runOnce(subject);
      if (round >= 0) samples[index].push(elapsed);
    }
  }
  return samples;
}

/** The wall time of one run, and the processor time of its whole process tree, which the shell's `times` gives. */
function costOf(subject, scratch) {
  const file = join(scratch, "times");
  const wall = runOnce({ ...subject, argv: ["sh", "-c", '"$@" && times >"$0"', file, ...subject.argv] });
  const parts = [...readFileSync(file, "utf8").matchAll(/(\d+)m([\d.]+)s/g)];
  return { wall, cpu: parts.reduce((sum, [, minutes, seconds]) => sum + 60_000 * minutes + 1000 * seconds, 0) };
}

/**
 * Each subject's least cost over the rounds, for work that is fixed and bound by the processor, where noise only adds.
 * Every other round goes in reverse, so that a drift favours none.
 */
export function leastCosts(subjects, scratch, rounds) {
  const costs = new Map(subjects.map((subject) => [subject, []]));
  for (let round = 0; round < rounds; round++)
    for (const subject of round % 2 ? subjects.toReversed() : subjects)
      costs.get(subject).push(costOf(subject, scratch));
  return [...costs.values()].map((all) => ({
    wall: Math.min(...all.map(({ wall }) => wall)),
    cpu: Math.min(...all.map(({ cpu }) => cpu)),
  }));
}

/** Peak resident memory of a Node subject in MiB, from a run of its own, since the probe takes time. */
export function peakMemory(subject, scratch) {
  const [probe, peak] = [join(scratch, "probe.cjs"), join(scratch, "peak")];
  // On Linux maxRSS carries over from the process that forked, so the kernel's own figure comes first.
  writeFileSync(
    probe,
    `const fs = require("node:fs");
    process.on("exit", () => {
      const status = fs.existsSync("/proc/self/status") ? fs.readFileSync("/proc/self/status", "utf8") : "";
      fs.writeFileSync(${JSON.stringify(peak)}, /VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
    });`,
  );
  runOnce({ ...subject, argv: [subject.argv[0], "--require", probe, ...subject.argv.slice(1)] });
  return Number(readFileSync(peak, "utf8")) / 1024;
}

/** Prints a row of a table, with its target if it has one. Returns whether that is met. */
export function report(name, figures, target, isMet = true) {
  const row = `  ${name.padEnd(42)}${figures.map((figure) => figure.padStart(10)).join("")}`;
  console.log(target ? `${row}   ${isMet ? "meets" : "MISSES"} ${target}` : row);
  return isMet;
}

export const milliseconds = (time) => `${time.toFixed(1)} ms`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;

/** Prints each subject against the first, or against the one that it names. Returns whether all are within their targets. */
export function compare(title, subjects, scratch, medians = timeInTurns(subjects)) {
  console.log(`\n${title}`);
  const verdicts = subjects.map((subject, index) => {
    const ratio = medians[index] / medians[subject.against ? subjects.indexOf(subject.against) : 0];
    const memory =
      subject.argv[0] === process.execPath && !subject.skipsMemory ? peakMemory(subject, scratch) : undefined;
    const target = [subject.maxRatio && `${subject.maxRatio}×`, subject.maxMiB && `${subject.maxMiB} MiB`];
    const figures = [milliseconds(medians[index]), times(ratio), memory ? `${memory.toFixed(0)} MiB` : ""];
    const isMet = !(ratio > subject.maxRatio || memory > subject.maxMiB);
    return report(subject.name, figures, target.filter(Boolean).join(", "), isMet);
  });
  return verdicts.every(Boolean);
}
