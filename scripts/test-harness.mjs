// Installs the pinned harnesses and runs the tests that drive them, cut off from the network where Linux allows it.
import { spawnSync } from "node:child_process";
import spawn from "cross-spawn";

function run([program, ...args], cwd) {
  const { status } = spawn.sync(program, args, { cwd, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const PROGRAMS = "test/end-to-end/programs";
if (spawn.sync("npm", ["ls"], { cwd: PROGRAMS }).status !== 0)
  run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], PROGRAMS);

const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
const isolated = ["unshare", "--net", ...user, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const canIsolate = spawnSync(isolated[0], [...isolated.slice(1), "true"]).status === 0;
if (!canIsolate)
  console.warn("No network namespace can be made here. The harnesses run with telemetry and updates off.");

const vitest = [
  process.execPath,
  "node_modules/vitest/vitest.mjs",
  "run",
  "--config",
  "test/end-to-end/vitest.config.ts",
];
run([...(canIsolate ? isolated : []), ...vitest, ...process.argv.slice(2)]);
