// Replays the last commits of a repository through the guard, each against its first parent, and prints how many get each
// kind of concern and caution. It needs `npm run build`, and runs none of the repository's code.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { openVouch } from "../dist/lib/index.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "100" },
    from: { type: "string", default: "HEAD" },
    show: { type: "string" },
  },
});
if (positionals.length !== 1 || !/^[1-9]\d*$/.test(values.commits)) {
  console.error("Usage: node scripts/replay.mjs REPOSITORY [--commits 100] [--from HEAD] [--show KIND]");
  process.exit(2);
}

const cwd = resolve(positionals[0]);
const log = ["rev-list", "--first-parent", "--parents", "--min-parents=1", `-${values.commits}`, values.from, "--"];
const commits = execFileSync("git", log, { cwd, encoding: "utf8" }).match(/^\w+ \w+/gm) ?? [];

const counts = new Map();
const vouch = openVouch({ cwd });
try {
  for (const [ref, base] of commits.map((line) => line.split(" "))) {
    const { concerns, cautions } = await vouch.call("inspect_change", { ref, base });
    const labels = [
      ...concerns.flatMap(({ kind }) => ["any concern", `concern: ${kind}`]),
      ...cautions.flatMap(({ kind }) => ["any caution", `caution: ${kind}`]),
    ];
    for (const label of new Set(labels)) counts.set(label, (counts.get(label) ?? 0) + 1);
    for (const { kind, path, line, message } of [...concerns, ...cautions])
      if (kind === values.show)
        console.log(`${ref.slice(0, 8)}  ${[path, line].filter(Boolean).join(":")}  ${message}`);
  }
} finally {
  await vouch.close();
}

console.log(`${commits.length} commits up to ${commits[0]?.slice(0, 8)}`);
for (const [label, count] of [...counts].sort())
  console.log(
    `${String(count).padStart(5)}  ${`${Math.round((100 * count) / commits.length)}%`.padStart(4)}  ${label}`,
  );
