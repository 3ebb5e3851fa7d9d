import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { PROJECT, sandbox } from "../support/sandbox.ts";

const modeOf = (box, path = ".git/vouch") => (statSync(box.path(path)).mode & 0o777).toString(8);

test.each([
  ["umask", "700"],
  ["group", "770"],
  ["0640", "750"],
  ["all", "775"],
])("in a repository that is shared by %s, Vouch's folder has the mode %s", async (shared, mode) => {
  const box = sandbox();
  box.sh(`git init -q --shared=${shared}`);
  await box.vouch("add", "Fix the discount");
  expect([modeOf(box), modeOf(box, ".git/vouch/ledger.db")]).toEqual([
    mode,
    mode.replaceAll("7", "6").replace("5", "4"),
  ]);
});

test("the next command closes a folder that is open, and a hook makes a closed one", async () => {
  const box = sandbox();
  const input = JSON.stringify({ session_id: "s", cwd: box.cwd, hook_event_name: "PreToolUse", tool_name: "Read" });
  box.exec(["vouch", "hook", "claude"], { input });
  expect(modeOf(box)).toBe("700");
  await box.vouch("add", "Fix the discount");
  box.sh("chmod 755 .git/vouch");
  await box.vouch("list");
  expect(modeOf(box)).toBe("700");
});

test("outside git, the ledger's folder is closed too", async () => {
  const box = sandbox(PROJECT, { git: false });
  await box.vouch("init");
  expect(modeOf(box, ".vouch")).toBe("700");
});
