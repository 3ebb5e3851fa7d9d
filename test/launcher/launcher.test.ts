import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, sandbox } from "../support/sandbox.ts";

/** The names of the chunks that the commands so far have loaded, as their code caches list them. */
function chunksLoaded(folder) {
  const caches = readdirSync(folder).filter((name) => name !== ".gitignore");
  const headers = caches.map((name) => readFileSync(join(folder, name), "latin1").split("\n")[0]);
  return headers.flatMap((header) => JSON.parse(header).map(([chunk]) => chunk));
}

test("a hook that only observes loads neither the ledger nor the command line", async () => {
  const box = sandbox();
  box.built.vouch("init");
  const hook = (cache, payload) => {
    const input = JSON.stringify({ session_id: "one", cwd: box.cwd, ...payload });
    const { status } = box.with({ XDG_CACHE_HOME: cache }).exec([process.execPath, CLI, "hook", "claude"], { input });
    expect(status).toBe(0);
    return chunksLoaded(join(cache, "vouch", "code"));
  };
  expect(hook(join(box.home, "a"), { hook_event_name: "UserPromptSubmit", prompt: "Go on." })).toContain("ledger");

  const call = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "call" };
  // The first calls ask the ledger what the session may do, and read vouch.toml until it is old enough to be cached.
  let calls = 0;
  const parts = () =>
    hook(join(box.home, `${++calls}`), { hook_event_name: "PreToolUse", ...call }).filter((chunk) =>
      /^(ledger|cli|for-cli|for-shell)$/.test(chunk),
    );
  await expect.poll(parts, { timeout: 30_000 }).toEqual(["for-shell"]);
});

test("a code cache that is damaged or cannot be written does no harm", () => {
  const plain = sandbox();
  const box = plain.with({ XDG_CACHE_HOME: `${plain.home}/cache` });
  box.built.vouch("add", "One");
  box.sh("for file in ../cache/vouch/code/*-add; do test -s $file && echo junk > $file; done");
  expect(box.built.json("add", "Two").id).toBe("T-2");
  expect(box.with({ XDG_CACHE_HOME: "/dev/null" }).built.json("add", "Three").id).toBe("T-3");
});
