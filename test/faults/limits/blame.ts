import { expect } from "vitest";
import { editsBetween } from "../../../src/checkout/blame/edits.ts";
import { fileFromBytes } from "../../../src/checkout/content/content.ts";
import { bareTeam } from "../../support/bare-ledger.ts";
import { PROJECT, sandbox, started } from "../../support/sandbox.ts";
import { inTurn, many, slow } from "./trial.ts";

/** Adds commits to main, each of which writes the file that `edit` gives. */
function addCommits(box, count, edit) {
  const commits = many(count, (index) => {
    const [path, text] = edit(index);
    const from = index === 0 ? "from refs/heads/main^0\n" : "";
    return `commit refs/heads/main\ncommitter dev <dev@example.com> ${index} +0000\ndata 0\n${from}M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  });
  expect(box.exec(["git", "fast-import", "--quiet"], { input: commits.join("") }).status).toBe(0);
  box.sh("git reset -q --hard");
}

export const BLAME = [
  [
    "Commits that a failure is traced through",
    "the latest 10,000",
    "bisectedCommits",
    slow(async (limit) => {
      const box = await started();
      box.sh("vouch run && vouch done -m Done");
      const cause = async () => (await box.json("recheck")).failures[0].cause;
      addCommits(box, limit - 1, (index) => ["src/later.js", `bug ${index}`]);
      expect(await cause()).toBe("commit");
      addCommits(box, 1, () => ["src/later.js", "bug"]);
      expect(await cause()).toBe("no-pass");
    }),
  ],
  [
    "Runs to trace the failures of one check",
    "60; the next recheck goes on",
    "bisectRuns",
    slow(async (limit) => {
      const script = `echo 1..${limit}; for n in $(seq ${limit}); do test -e $n && printf 'not '; echo "ok $n - t$n"; done`;
      const box = await started({
        "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n',
        "check.sh": `echo TAP version 13; ${script}`,
      });
      box.sh("vouch run && vouch done -m Done");
      addCommits(box, limit / 2 + 5, (index) => [index + 1, "x"]);
      const first = await box.json("recheck");
      expect([first.search_runs, first.failures.at(-1).cause]).toEqual([limit, "too-many-runs"]);
      expect((await box.json("recheck")).failures.map(({ cause }) => cause)).toEqual(
        many(limit / 2 + 5, () => "commit"),
      );
    }),
  ],
  [
    "Commits of a path that `blame` looks at",
    "the latest 200",
    "blamedCommits",
    slow(async (limit) => {
      const box = sandbox(PROJECT);
      const looked = async () =>
        box.json("blame", "notes").then(({ other_commits, complete }) => [other_commits.length, complete]);
      addCommits(box, limit, (index) => ["notes", `${index}`]);
      expect(await looked()).toEqual([limit, true]);
      addCommits(box, 1, () => ["notes", "last"]);
      expect(await looked()).toEqual([limit, false]);
    }),
  ],
  [
    "Files of a commit or handoff that are compared",
    "the first 1,000",
    "blamedFiles",
    (limit) => {
      const files = new Map(many(limit + 1).map((path) => [path, fileFromBytes(Buffer.from(path))]));
      expect(editsBetween(new Map(), files)).toHaveLength(limit);
    },
  ],
  [
    "Handoffs of the same files that are compared",
    "the latest 1,000",
    "blamedHandoffs",
    slow(async (limit) => {
      const { dev } = await bareTeam();
      const id = "0".repeat(40);
      const kept = { branch: null, base: null, snapshot: "s1", commit: id, tree: id, omitted: [] };
      const code = {
        machine: "m",
        worktree: "/w",
        ...kept,
        changes: [{ path: "a", before: null, after: id }],
        changes_total: 1,
      };
      await inTurn(limit + 1, async () => {
        const { id: task } = await dev.add("Edit", { checks: [] });
        await dev.start(task);
        await dev.call("set_status", { task, status: "done", handoff_notes: "Done" }, { handoff: { code } });
      });
      const { items } = await dev.call("find_handoffs", { paths: ["a"] });
      expect([items.length, items[0].task]).toEqual([limit, `T-${limit + 1}`]);
    }),
  ],
];
