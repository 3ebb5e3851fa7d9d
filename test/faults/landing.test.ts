/** @module-tag slow */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { clashing, LINES, shopToLand } from "../support/landing.ts";
import { CLI, until } from "../support/sandbox.ts";
import { amount, dice, SEED } from "../support/soak.ts";

const LONG = { timeout: 3_600_000 };

/** Stands in for git, and kills Vouch's whole process group just before or after the call that KILL_AT counts or names. */
const killingGit = (git) => `#!/bin/sh
echo >> "$HOME/calls"
case "$KILL_AT" in
  [0-9]*) [ "$(wc -l < "$HOME/calls")" -ge "$KILL_AT" ] || exec ${git} "$@" ;;
  *) case " $* " in *" $KILL_AT "*) ;; *) exec ${git} "$@" ;; esac ;;
esac
[ "$KILL_WHEN" = before ] || ${git} "$@"
kill -s KILL -- "-$(cat "$HOME/group")"
# Only a call that is detached from the group gets this far.
[ "$KILL_WHEN" = after ] || ${git} "$@"
`;

/** Returns whether it was killed. */
async function landUntil(box, at, when, ...args) {
  box.write("../killing/git", killingGit(box.sh("command -v git").trim()));
  box.sh("chmod +x ../killing/git && rm -f ../calls");
  const env = { ...box.env, PATH: `${box.path("../killing")}:${box.env.PATH}`, KILL_AT: `${at}`, KILL_WHEN: when };
  const child = spawn(process.execPath, [CLI, "land", ...args], { cwd: box.cwd, env, detached: true, stdio: "ignore" });
  box.write("../group", `${child.pid}`);
  const [status, signal] = await once(child, "close");
  expect(status).not.toBe(2);
  await until(() => !box.exec(["pgrep", "-f", box.path("../killing/git")]).stdout);
  return signal === "SIGKILL";
}

/** While a landing is on, it fails the first time that it sees each content. */
const MOODY = `test -e "$HOME/moody" || exit 0
seen="$HOME/seen-$(cat src/* checks/* | cksum | tr -d ' ')"
test -e "$seen" || { touch "$seen"; exit 1; }
`;

/** Each kind gives the changes of its tasks, and how many of those must land. */
const KINDS = {
  good: (n) => ({ changes: [{ [`src/good-${n}`]: `${n}\n` }], lands: 1 }),
  flaky: (n) => ({ changes: [{ "checks/moody": MOODY, [`src/moody-${n}`]: `${n}\n` }], lands: 1 }),
  failing: (n) => ({ changes: [{ [`checks/old-${n}`]: `test ! -e src/moved-on # ${n}\n` }], lands: 0 }),
  clashing: (n) => ({
    changes: clashing(`clash-${n}`).map((files) => ({
      ...files,
      [`src/by-${n}-${Object.keys(files)[0][0]}`]: `${n}\n`,
    })),
    lands: 1,
  }),
  conflicting: (n) => ({
    changes: ["ours", "theirs"].map((side) => ({ "src/lines": LINES.replace(`line ${2 + 3 * n}\n`, `${side}\n`) })),
    lands: 1,
  }),
};

const ROUNDS = Array.from({ length: amount(5, 60) }, (_, round) => SEED * 1000 + round);

test.each(ROUNDS)(
  "random landings with kills leave the branch green and lose no good task (seed %i)",
  LONG,
  async (seed) => {
    const { below, pick, chance } = dice(seed);
    const { box, finish, land, commit, tip } = await shopToLand();
    const groups = Array.from({ length: 3 + below(4) }, (_, n) => ({
      ...KINDS[pick(["good", ...Object.keys(KINDS)])](n),
      tasks: [],
    }));
    const changes = groups.flatMap((group) => group.changes.map((files) => ({ group, files, place: below(1000) })));
    const tasks = [];
    for (const { group, files } of changes.sort((a, b) => a.place - b.place)) {
      await finish(files, { commits: chance(0.7) });
      tasks.push({ id: `T-${tasks.length + 1}`, files, head: tip(`t-${tasks.length + 1}`) });
      group.tasks.push(tasks.at(-1));
    }
    box.write("src/moved-on", "");
    commit(box);
    box.write("notes.txt", "mine\n");
    box.write("../moody", "");
    const [before, method] = [tip(), pick(["merge", "squash", "rebase"])];
    const isGreen = () => box.with({ HOME: box.path(".git") }).exec(["sh", "run.sh"]).status === 0;

    for (let kills = 0; kills < 3; kills++) {
      const at = chance(0.7) ? 1 + below(100 * tasks.length) : pick(["commit-tree", "merge"]);
      await landUntil(box, at, pick(["before", "after"]), "--method", method);
      expect([isGreen(), box.sh("git status --porcelain")]).toEqual([true, "?? notes.txt\n"]);
      expect(box.sh(`git merge-base ${before} main`).trim()).toBe(before);
    }
    await land("--method", method);

    expect([isGreen(), box.sh("git status --porcelain")]).toEqual([true, "?? notes.txt\n"]);
    const proved = box
      .sh("git log --grep ^Vouch-Handoff: --format='%(trailers:key=Vouch-Task,valueonly,separator=)'")
      .split("\n");
    for (const group of groups) {
      const landed = group.tasks.filter(({ id }) => proved.includes(id));
      expect(landed, JSON.stringify(group.changes)).toHaveLength(group.lands);
      for (const { id, files, head } of group.tasks) {
        const hasLanded = landed.some((task) => task.id === id);
        const { status, landings, landing_refusal } = await box.json("show", id);
        expect([status, landings.length, tip(id.toLowerCase())]).toEqual([
          hasLanded ? "done" : "todo",
          Number(hasLanded),
          head,
        ]);
        expect(proved.filter((one) => one === id)).toHaveLength(Number(hasLanded));
        if (!hasLanded) expect(landing_refusal.with).toEqual(landed.map((task) => task.id));
        for (const [path, text] of hasLanded ? Object.entries(files) : [])
          for (const line of text.split("\n").filter((one) => !one.startsWith("line ")))
            expect(box.read(path)).toContain(line);
      }
    }
  },
);

test.each(["push", "worktree", "merge"].flatMap((at) => ["before", "after"].map((when) => [when, at])))(
  "killed %s git %s, a landing leaves the old or the new commit, and a repeat finishes it",
  async (when, at) => {
    const { box, finish, land, tip, withRemote } = await shopToLand();
    const origin = withRemote();
    await finish({ "src/a": "a\n" });
    await finish({ "src/b": "b\n" }, { place: box, commits: false });
    const before = tip();
    expect(await landUntil(box, at, when, "--push")).toBe(true);
    expect([before, origin.sh("git rev-parse main").trim()]).toContain(tip());
    expect(box.read("src/b")).toBe("b\n");

    expect((await land("--push")).status).toBe(0);
    expect([origin.sh("git rev-parse main").trim(), box.sh("git status --porcelain")]).toEqual([tip(), ""]);
    expect(box.sh("git log --first-parent --format=%s")).toBe("T-2: Change src/b\nMerge T-1: Change src/a\nbegin\n");
    expect((await box.json("show", "T-2")).landings).toMatchObject([{ commit: tip(), by_hand: false }]);
  },
);
