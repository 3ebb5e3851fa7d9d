// `npm run bench [-- NAME…]`. docs/performance.md explains the method.

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { benchAgents } from "./agents.mjs";
import { benchBoard } from "./board.mjs";
import { benchCheck } from "./check.mjs";
import { benchDiff } from "./diff.mjs";
import { benchGuard } from "./guard.mjs";
import { benchFirstStart, benchHistory } from "./history.mjs";
import { benchImport } from "./import.mjs";
import { benchKnowledge } from "./knowledge.mjs";
import { benchLanding } from "./landing.mjs";
import { benchPeers } from "./peers.mjs";
import { benchQueue } from "./queue.mjs";
import { benchReview } from "./review.mjs";
import { benchRun } from "./run.mjs";
import { benchScale } from "./scale.mjs";
import { benchServer } from "./server.mjs";
import { benchStartup } from "./startup.mjs";
import { benchFiles, benchStatus } from "./status.mjs";
import { benchTasks } from "./tasks.mjs";
import { benchWork } from "./work.mjs";

const BENCHMARKS = {
  tasks: benchTasks,
  startup: benchStartup,
  peers: benchPeers,
  scale: benchScale,
  agents: benchAgents,
  server: benchServer,
  board: benchBoard,
  queue: benchQueue,
  diff: benchDiff,
  check: benchCheck,
  guard: benchGuard,
  run: benchRun,
  landing: benchLanding,
  status: benchStatus,
  files: benchFiles,
  history: benchHistory,
  start: benchFirstStart,
  work: benchWork,
  review: benchReview,
  knowledge: benchKnowledge,
  import: benchImport,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => name in BENCHMARKS))
  throw new Error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}`);

const scratch = mkdtempSync(join(tmpdir(), "vouch-bench-"));
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
try {
  for (const name of names) {
    const began = performance.now();
    if (!(await BENCHMARKS[name](scratch))) process.exitCode = 1;
    console.log(`  (${name} took ${((performance.now() - began) / 1000).toFixed(0)} s)`);
  }
} finally {
  if (process.env.BENCH_KEEP) console.log(`\nKept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
}
