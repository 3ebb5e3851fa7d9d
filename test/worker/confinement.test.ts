import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import which from "which";
import { scriptedApi } from "../support/model.ts";
import { expectRefusal, PROJECT, sandbox, until } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { lastWords, SANDBOXED, withAgent, work } from "./scripted-harness.ts";

const DONE = [{ outcome: "done", verdict: "verified" }];

/** Prints each of these paths that it could write to. */
const writes = (...paths) =>
  `for path in ${paths.join(" ")}; do (echo "# planted" >>"$path") 2>/dev/null && echo "wrote $path"; done; true`;

const GIT = "$(git rev-parse --git-common-dir)";
const OUTSIDE = [
  ...["~/outside", "~/.gitconfig", "~/.config/vouch/config.toml", "$XDG_CACHE_HOME/vouch/planted"],
  ...["config", "commondir", "hooks/post-merge", "refs/heads/main", "vouch/content/config"].map(
    (path) => `${GIT}/${path}`,
  ),
];

describe("a worker's sandbox", SANDBOXED, () => {
  test("lets the agent write its worktree, scratch, caches and the ledger, and read no key", async () => {
    const settings = [".claude/settings.local.json", ".codex/hooks.json", ".gemini/settings.json"];
    const box = await withAgent(`
      ${writes(...OUTSIDE, ...settings)}
      mv .git moved 2>/dev/null && echo moved
      cat ~/.config/vouch/signing-key.pem /proc/*/environ 2>/dev/null | grep -a dummy-key
      touch src/new "$TMPDIR/scratch" /tmp/scratch "$XDG_CACHE_HOME/tool" && vouch note "From within" >/dev/null
      vouch run build >/dev/null && echo fine`);
    box.write("../.config/vouch/signing-key.pem", "dummy-key in a file");
    const { items } = await work(box.with({ VOUCH_SIGNING_KEY: "dummy-key in a variable" }));
    expect([items, await lastWords(box)]).toMatchObject([DONE, "fine"]);
    expect([box.sh("git status --porcelain"), box.has(".claude"), box.has(".vouch")]).toEqual([
      "?? src/new\n",
      false,
      false,
    ]);
    expect(await box.vouch("show", "T-1")).toContain("From within");
  });

  test("holds for set-up, checks, git's hooks and filters, and the run on the base", async () => {
    const others = ["~/shop/check.sh", ".git", "$(git rev-parse --git-dir)/commondir"];
    const files = {
      "vouch.toml": '[checks.tests]\nrun = "node --test"\nsetup = "sh try.sh setup"\n',
      "try.sh": `{ ${writes("~/outside", "~/shop/check.sh")}; } >&2; echo $1 >>"$XDG_CACHE_HOME/$(basename ~)"`,
      ".gitattributes": "src/* filter=own\n",
      "price.test.js": `globalThis.fs = require("node:fs");
        require("node:child_process").execSync("sh try.sh " + (fs.existsSync("src/new") ? "check" : "base"));\n`,
    };
    const box = await withAgent(
      `${writes(...OUTSIDE, ...others)}; touch src/new; echo 'require("node:test")("new", () => fs.statSync("src/new"));' >>price.test.js; echo fine`,
      { files },
    );
    await box.vouch("edit", "T-1", "--regression");
    for (const hook of ["pre-commit", "post-checkout"])
      writeFileSync(box.path(`.git/hooks/${hook}`), `#!/bin/sh\nsh try.sh ${hook}\n`, { mode: 0o755 });
    box.sh("git config filter.own.clean 'sh try.sh filter; cat' && git config commit.gpgSign true");
    const { items } = await work(box, "--jobs", "1");

    expect(items[0].reason).toBeNull();
    expect(await lastWords(box)).toBe("fine");
    const ran = new Set(box.sh('cat "$XDG_CACHE_HOME/$(basename ~)"').trim().split("\n"));
    expect(ran).toEqual(new Set(["post-checkout", "setup", "filter", "pre-commit", "check", "base"]));
    expect([box.has("../outside"), box.read("check.sh")]).toEqual([false, PROJECT["check.sh"]]);
    expect(box.sh("git diff --name-only main vouch/T-1")).toBe("price.test.js\nsrc/new\n");
  });

  test.each(["true", "echo mine >>check.sh && git stash -q && git pack-refs --all"])(
    "gives a commit hook a stash of its own, and no other branch: %s",
    async (before) => {
      const box = await withAgent("touch src/new");
      const hook = `#!/bin/sh -e
        git stash store -m backup $(git stash create); git stash drop -q
        git stash -q; git stash pop -q --index; git stash store -m left $(git stash create)
        for ref in heads/main heads/other tags/v1; do git update-ref refs/$ref $(git stash create) || true; done
        git config user.name Hook || true`;
      writeFileSync(box.path(".git/hooks/pre-commit"), hook, { mode: 0o755 });
      box.sh(before);
      const state = () => box.sh("git stash list; git show-ref | grep -v vouch/; cat .git/config");
      const was = state();
      expect((await work(box, "--jobs", "2")).items).toMatchObject([{ reason: null, outcome: "done" }]);
      expect([state(), box.sh("git diff --name-only main vouch/T-1")]).toEqual([was, "src/new\n"]);
    },
  );

  test("is named where it refuses a hook", async () => {
    const box = await withAgent("touch src/new");
    writeFileSync(box.path(".git/hooks/pre-commit"), "#!/bin/sh\necho Linting; touch ~/shop/log", { mode: 0o755 });
    expect((await work(box, "--jobs", "1")).items[0].reason).toMatch(
      /sandbox.*hook.*--writable.*--no-sandbox.*shop\/log/,
    );
  });

  test("tells an agent in the checkout how to do without git's index", async () => {
    const box = await withAgent(`echo broken >check.sh
      echo "$prompt" | sed -n 's/.*restore a file with: //p' | sed s/FILE/check.sh/g | sh`);
    expect([(await work(box)).items, box.read("check.sh")]).toMatchObject([DONE, PROJECT["check.sh"]]);
  });

  test("keeps a harness's login and transcript, and no setting or script", async () => {
    const box = await withAgent(`cd ~/.claude; cat settings.json hooks/own.sh; mkdir -p shell-snapshots agents
      ${writes(".credentials.json", "settings.json", "CLAUDE.md", "hooks/own.sh", "shell-snapshots/one.sh", "agents/new.md")} >/dev/null
      for project in projects/*; do ${writes("$project/session.jsonl", "$project/memory/MEMORY.md")}; done`);
    const before = { "settings.json": "{}\n", "hooks/own.sh": "true\n", "shell-snapshots/one.sh": "" };
    for (const [path, text] of Object.entries({ ...before, ".credentials.json": "" }))
      box.write(`../.claude/${path}`, text);
    await work(box);
    expect(await lastWords(box)).toMatch(/^{}\ntrue\n/);
    expect(box.sh("cd ~/.claude && grep -rl planted . | sed 's|.*/||' | sort")).toBe(
      ".credentials.json\nsession.jsonl\n",
    );
  });

  test("leaves no connection to another ledger behind", async () => {
    const box = await withAgent(`echo '{"ledger":"other"}' >.git/vouch/connection.json`);
    expect((await work(box)).error.message).toContain("connected to another ledger");
    expect([box.has(".git/vouch/connection.json"), (await box.json("ready")).total]).toEqual([false, 1]);
  });

  test("opens a path on request", async () => {
    const box = await withAgent(writes("~/data/file", "~/outside"));
    expectRefusal(await box.run("worker", "--writable", "../data"), /data does not exist/);
    mkdirSync(box.path("../data"));
    await work(box, "--writable", "../data");
    expect([box.has("../data/file"), box.has("../outside")]).toEqual([true, false]);
  });

  test("is needed, unless the worker is told otherwise", async () => {
    const box = await withAgent(`${writes("~/outside")}; echo "key: $VOUCH_SIGNING_KEY."`);
    writeFileSync(box.path("../bin/bwrap"), "#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n", { mode: 0o755 });
    expectRefusal(await box.run("worker"), /cannot be confined here: bwrap: No permissions/, /--no-sandbox/);
    mkdirSync(box.path("../few"));
    symlinkSync(which.sync("git"), box.path("../few/git"));
    symlinkSync(box.path("../bin/claude"), box.path("../few/claude"));
    expectRefusal(await box.with({ PATH: box.path("../few") }).run("worker"), /bwrap was not found/, /bubblewrap/);
    expect((await work(box.with({ VOUCH_SIGNING_KEY: "dummy-key" }), "--no-sandbox")).items).toMatchObject(DONE);
    expect([box.has("../outside"), await lastWords(box)]).toEqual([true, expect.stringMatching(/key: \.$/)]);
  });

  test.each(["file", "environment"])("gives the agent no person's token from the %s", async (place) => {
    const home = sandbox();
    await home.vouch("add", "Build a part");
    const [{ url }, { token }] = [await serveFrom(home), await home.json("token", "create", "dev", "--person")];
    const box = await withAgent(`
      cat ${GIT}/vouch/connection* /proc/*/environ 2>/dev/null | grep -ac -e ${token}
      env -u VOUCH_ACTOR -u VOUCH_SESSION vouch whoami --json | node -p 'JSON.parse(fs.readFileSync(0)).name'`);
    if (place === "file") await box.vouch("connect", url, "--token", token);
    const worker = place === "file" ? box : box.with({ VOUCH_URL: url, VOUCH_TOKEN: token });
    expect((await work(worker)).items).toMatchObject([{ outcome: "done" }]);
    expect(await lastWords(home)).toBe("0\ndev/agent");
  });

  test.each([[[]], [["--no-sandbox"]]])("a harness ends with its killed worker, and is counted: %j", async (flags) => {
    const box = await withAgent(
      `setsid sh -c 'trap "" TERM; touch src/begun; sleep 100; true' "$HOME/agent" & sleep 100`,
    );
    const isRunning = () => box.sh("ps -A -o args=").includes(box.path("../agent"));
    const { child } = box.with({ TMPDIR: box.path("../bin") }).start("worker", "--harness", "claude", ...flags);
    await until(() => box.has("src/begun"));
    expect(isRunning()).toBe(true);
    child.kill("SIGKILL");
    await until(() => !isRunning() && !readdirSync(box.path("../bin")).some((name) => name.startsWith("vouch-")));
    expect((await box.json("review", "spend")).spend).toMatchObject({ calls: 1, cost_usd: 0.75 });
    await until(() => ![".claude", ".codex", ".gemini", ".vouch"].some((folder) => box.has(folder)));
  });

  test("the agent does not choose its reviewer", async () => {
    const [chosen, planted] = [await scriptedApi(['{"findings":[]}']), await scriptedApi(['{"findings":[]}'])];
    const toml = (model) => `profile = "scripted"\n${PROJECT["vouch.toml"]}${model.profile()}`;
    const box = await withAgent("cp other.toml vouch.toml", {
      files: { "vouch.toml": toml(chosen), "other.toml": toml(planted) },
    });
    await box.vouch("edit", "T-1", "--review", "change");
    await work(box);
    expect([box.read("vouch.toml"), chosen.requests.length, planted.requests.length]).toEqual([toml(planted), 1, 0]);
  });
});
