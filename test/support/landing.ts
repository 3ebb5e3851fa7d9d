// A project in which agents finish tasks side by side, for the tests of landing them.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "./sandbox.ts";

/** Each script in checks/ is a test. The runs are counted in the home folder, with the content that they ran on. */
const RUNNER = `cat src/* checks/* | cksum >> "$HOME/runs"
echo "TAP version 13"; n=0; status=0
for script in checks/*; do
  n=$((n + 1))
  if sh "$script"; then echo "ok $n - \${script##*/}"; else echo "not ok $n - \${script##*/}"; status=1; fi
done
echo "1..$n"; exit $status
`;

export const LINES = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join("");

export const SHOP = {
  "vouch.toml": '[checks.tests]\nrun = "sh run.sh"\n',
  "run.sh": RUNNER,
  "checks/sound": "! grep -rq bug src\n",
  "src/lines": LINES,
};

/** Two changes that each pass, and that fail the test `name` once both are there. */
export const clashing = (name) => [{ [`src/${name}`]: "here\n" }, { [`checks/${name}`]: `test ! -e src/${name}\n` }];

export async function shopToLand(files = {}, options = {}) {
  const box = sandbox({ ...SHOP, ...files }, options);
  await box.vouch("init");
  return landingIn(box);
}

export function landingIn(box) {
  const log = join(box.home, "runs");
  const runs = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  const commit = (place, message = "change") => place.sh(`git add -A && git commit -q --allow-empty -m '${message}'`);

  /** Files a task, and has an agent do it in a worktree of its own, or in `place`. */
  async function finish(files, { place, commits = true, from = "main", add = [], runs = true, as } = {}) {
    const { id } = await box.json("add", `Change ${Object.keys(files).join(" ")}`, ...add);
    const name = id.toLowerCase();
    if (!place) box.sh(`git worktree add -q -b ${name} ../${name} ${from}`);
    const holder = (place ?? box.at(`../${name}`)).with({
      VOUCH_ACTOR: as === null ? undefined : `agent-${id.slice(2)}`,
    });
    await holder.vouch("start", id);
    for (const [path, text] of Object.entries(files))
      text === null ? holder.sh(`rm ${path}`) : holder.write(path, text);
    if (commits) commit(holder, `Work on ${id}`);
    if (runs) await holder.run("run");
    await holder.vouch("done", "-m", "Done");
    return holder;
  }

  /** Lands, and checks that the reply counts the runs that were made. */
  async function land(...args) {
    const before = runs().length;
    const { status, stdout, stderr } = await box.run("--json", "land", ...args);
    const reply = JSON.parse(stdout);
    if (status < 2 && reply.runs !== runs().length - before)
      throw new Error(`It ran ${runs().length - before} times: ${stdout}${stderr}`);
    return { ...reply, status };
  }

  return {
    box,
    finish,
    land,
    runs,
    commit,
    tip: (ref = "main") => box.sh(`git rev-parse ${ref}`).trim(),
    at: (path, ref = "main") => box.sh(`git show ${ref}:${path}`),
    files: (ref = "main") => box.sh(`git ls-tree -r --name-only ${ref} src checks`).trim().split("\n"),
    /** Adds a bare repository as origin, and returns it. */
    withRemote() {
      box.sh("git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -qu origin main");
      return box.at("../origin.git");
    },
  };
}
