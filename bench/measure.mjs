import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WARM_UPS = 3;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);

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

/** Median wall time of each whole process. The subjects take turns, so that a busy moment slows them all alike. */
export function timeInTurns(subjects) {
  const samples = subjects.map(() => []);
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const [index, subject] of subjects.entries()) {
      const elapsed = runOnce(subject);
      if (round >= 0) samples[index].push(elapsed);
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[times.length >> 1]);
}

/** Peak resident memory of a Node subject in MiB, from a run of its own, since the probe takes time. */
export function peakMemory(subject, scratch) {
  const [probe, report] = [join(scratch, "probe.cjs"), join(scratch, "peak")];
  // On Linux maxRSS carries over from the process that forked, so the kernel's own figure comes first.
  writeFileSync(
    probe,
    `const fs = require("node:fs");
    process.on("exit", () => {
      const status = fs.existsSync("/proc/self/status") ? fs.readFileSync("/proc/self/status", "utf8") : "";
      fs.writeFileSync(${JSON.stringify(report)}, /VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
    });`,
  );
  runOnce({ ...subject, argv: [subject.argv[0], "--require", probe, ...subject.argv.slice(1)] });
  return Number(readFileSync(report, "utf8")) / 1024;
}

/** Prints each subject against the first. Returns whether all are within their targets. */
export function compare(title, subjects, scratch) {
  const times = timeInTurns(subjects);
  console.log(`\n${title}`);
  const verdicts = subjects.map((subject, index) => {
    const ratio = times[index] / times[0];
    const memory = subject.argv[0] === process.execPath ? peakMemory(subject, scratch) : undefined;
    const isMet = !(ratio > subject.maxRatio || memory > subject.maxMiB);
    const target = [subject.maxRatio && `${subject.maxRatio}×`, subject.maxMiB && `${subject.maxMiB} MiB`]
      .filter(Boolean)
      .join(", ");
    const figures = [`${times[index].toFixed(1)} ms`, `${ratio.toFixed(2)}×`, memory ? `${memory.toFixed(0)} MiB` : ""];
    const row = `  ${subject.name.padEnd(42)}${figures.map((figure) => figure.padStart(10)).join("")}`;
    console.log(target ? `${row}   ${isMet ? "within" : "OVER"} ${target}` : row);
    return isMet;
  });
  return verdicts.every(Boolean);
}
