import { DOCS, ONE, PASS } from "../doc-review/project.ts";
import { define } from "../support/definitions.ts";
import { scriptedApi } from "../support/model.ts";
import { PROJECT } from "../support/sandbox.ts";
import { set, workOf } from "../support/work.ts";

/** Files a task whose definition asks for nothing but `terms`. */
async function fileUnder({ dev }, terms) {
  await define(dev, { tools: [], acceptance: [], ...terms });
  return dev.add("Do it", { definition: "upgrade" });
}

/**
 * One case for each kind of requirement, about a task that has one requirement and no other.
 *
 * - `files`: the project, where the usual one will not do.
 * - `file`: files the task.
 * - `spoil`: leaves the requirement unmet, where it is met from the start.
 * - `unmet`: how the requirement then stands.
 * - `meet`: does what it asks.
 */
export const CASES = {
  check: {
    file: ({ dev }) => dev.add("Do it", { checks: ["build"] }),
    unmet: { name: "build", state: "missing", next: "vouch run build", next_action: "run" },
    meet: ({ holder }) => holder.run(),
  },
  work: {
    file: ({ dev }) => dev.add("Do it", { checks: ["work"] }),
    async spoil({ dev }) {
      await workOf(dev).edit(set("", { size: 50 }));
      await workOf(dev).rules({ id: "bound", path: "/size", op: "lte", expected: 37 });
    },
    unmet: { name: "work", state: "failed", next: "vouch work T-1", next_action: "mend" },
    meet: ({ holder }) => workOf(holder).edit({ op: "replace", path: "/size", value: 30, reason: "Too large" }),
  },
  review: {
    files: async () => ({ ...DOCS, "vouch.toml": (await scriptedApi([PASS])).profile() }),
    file: ({ dev }) => dev.add("Do it", { reviews: ["own/one:docs/a.md"] }),
    unmet: { name: "review own/one:docs/a.md", state: "missing", next_action: "run" },
    meet: ({ holder }) => holder.call("review_gates", ONE),
  },
  scope: {
    files: () => ({ ...PROJECT, "vouch.toml": "" }),
    file: (team) => fileUnder(team, { scope: ["docs/**"] }),
    spoil: ({ box }) => box.write("stray.txt", "Outside.\n"),
    unmet: { name: "scope", state: "failed", changed: ["stray.txt"], next_action: "mend" },
    meet: ({ box }) => box.sh("rm stray.txt"),
  },
  output: {
    files: () => ({ ...PROJECT, "vouch.toml": "" }),
    file: (team) => fileUnder(team, { outputs: ["report.md"] }),
    unmet: { name: "output report.md", state: "missing", next_action: "mend" },
    meet: ({ box }) => box.write("report.md", "Done.\n"),
  },
  criterion: {
    file: ({ dev }) => dev.add("Do it", { checks: [], criteria: ["It reads well"] }),
    unmet: { name: "criterion 1", state: "needs-review", next: "vouch approve T-1", next_action: "approve" },
    meet: ({ dev }) => dev.call("approve_work", { task: "T-1" }),
  },
};
