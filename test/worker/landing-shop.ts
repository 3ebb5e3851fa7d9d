// A project whose tasks a scripted agent does for `vouch worker --land`.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { landingIn, SHOP } from "../support/landing.ts";
import { sandbox } from "../support/sandbox.ts";

/** The agent runs its task's script, with the number of the launch in $launch, and keeps its prompt. */
const AGENT = `#!/bin/sh
prompt=$(cat); task=$(basename "$PWD")
launch=$(($(ls ~/agent | grep -c "^$task.prompt") + 1))
printf '%s\\n' "$prompt" > ~/agent/$task.prompt$launch
await() { n=0; while ! eval "$1" && [ $((n += 1)) -lt 1200 ]; do sleep 0.1; done; }
launched() { await "test -e ~/agent/$1.prompt\${2:-1}"; }
landed() { await "git log main | grep -q 'Vouch-Task: $1$'"; }
. ~/agent/$task.sh >&2
echo '{ "is_error": false, "total_cost_usd": 0.01, "usage": {}, "result": "Did '$task'." }'
`;

export async function shopWithAgent(files = {}) {
  const box = sandbox({ ...SHOP, "run.sh": SHOP["run.sh"].replace("$HOME/runs", "$HOME/agent/runs"), ...files });
  const folder = join(box.home, "agent");
  box.write("../agent/runs", "");
  writeFileSync(box.path("../bin/claude"), AGENT, { mode: 0o755 });
  await box.vouch("init");
  const { tip, at, files: filesAt, commit, finish } = landingIn(box);
  return {
    ...{ box, tip, at, files: filesAt, commit, finish },
    async task(script, ...flags) {
      const { id } = await box.json(
        "add",
        `Task ${readdirSync(folder).filter((name) => name.endsWith(".sh")).length + 1}`,
        ...flags,
      );
      box.write(`../agent/${id}.sh`, script);
      return id;
    },
    workerArgs: (...flags) => ["worker", "--harness", "claude", "--writable", folder, ...flags],
    async work(...flags) {
      const { status, stdout, stderr } = await box.run("--json", ...this.workerArgs(...flags));
      return { status, ...JSON.parse(stdout), stderr };
    },
    prompt(task, launch = 1) {
      const file = join(folder, `${task}.prompt${launch}`);
      return existsSync(file) ? readFileSync(file, "utf8") : undefined;
    },
    changed: async (task) => (await box.json("show", task)).handoff.code.changes.map(({ path }) => path),
  };
}
