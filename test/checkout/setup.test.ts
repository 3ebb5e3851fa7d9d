import { lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { HARNESS_NAMES } from "../support/agents.ts";
import { expectRefusal, PROJECT, PROJECT_ROOT, sandbox } from "../support/sandbox.ts";

const OWN_HOOK = { matcher: "", hooks: [{ type: "command", command: "say done" }] };

const SETTINGS = {
  ".claude/settings.json": `\ufeff{\r\n\t"model": "x", "hooks": { "Stop": [${JSON.stringify(OWN_HOOK)}] }\r\n}`,
  ".mcp.json": '{ "mcpServers": { "other": { "command": "other" } } }\n',
  ".codex/config.toml": '# Mine.\nmodel = "x"\n\n[sandbox_workspace_write]\nwritable_roots = ["/data"] # Keep.\n',
  ".gemini/settings.json": '{\n    // Mine.\n    "theme": "dark"\n}\n',
  ".cursor/hooks.json": '{ "version": 1, "hooks": { "stop": [{ "command": "say done" }] } }\n',
  ".opencode/opencode.json": '{\n  // Mine.\n  "theme": "dark"\n}\n',
};

const changes = (box) => box.sh("git status --porcelain --untracked-files=all");
const problems = async (box) => (await box.json("doctor")).findings.filter(({ state }) => state === "problem");

test.each(HARNESS_NAMES)(
  "setup %s merges, is safe to repeat, and --remove gives the same bytes back",
  async (harness) => {
    const box = sandbox({ ...PROJECT, ...SETTINGS });
    const { files } = await box.json("setup", harness);
    expect(changes(box).match(/\S+$/gm).sort()).toEqual(files.map(({ file }) => file).sort());
    for (const { file } of files)
      expect(box.read(file)).toMatch(file in SETTINGS ? /say done|"other"|Mine\./ : /vouch/);
    expect(await problems(box)).toEqual([]);
    expect(await box.vouch("setup", harness)).toContain("Nothing was changed");
    await box.vouch("setup", harness, "--remove");
    expect(changes(box)).toBe("");
    expect(await box.vouch("setup", harness, "--remove")).toContain("Nothing of Vouch's");
  },
);

test("--remove keeps what the user has added since, and a linked or private file stays so", async () => {
  const box = sandbox();
  box.sh("echo '{}' > ../real.json && chmod 600 ../real.json && ln -s ../real.json .mcp.json && vouch setup claude");
  expect([lstatSync(box.path(".mcp.json")).isSymbolicLink(), statSync(box.path(".mcp.json")).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
  const settings = JSON.parse(box.read(".claude/settings.json"));
  settings.hooks.Stop[0].hooks.push(...OWN_HOOK.hooks);
  box.write(".claude/settings.json", JSON.stringify({ ...settings, model: "x" }));
  await box.vouch("setup", "claude", "--remove");
  expect(JSON.parse(box.read(".claude/settings.json"))).toEqual({
    model: "x",
    hooks: { Stop: [{ hooks: OWN_HOOK.hooks }] },
  });
});

test("for Codex it lists the ledger's folder as writable, from any worktree, and names the trust steps", async () => {
  const box = sandbox({ ...PROJECT, ...SETTINGS });
  const side = box.worktree("side");
  expect(await side.at("src").vouch("setup", "codex")).toMatch(
    /writable root.*\.git\/vouch\n.*Trust this project.*\/hooks/s,
  );
  const { writable_roots } = parse(side.read(".codex/config.toml")).sandbox_workspace_write;
  expect(writable_roots).toEqual(["/data", box.path(".git/vouch")]);
});

test("an installation that is not on PATH works from a path with spaces and quotes", () => {
  const outer = sandbox();
  const [installed, project] = [`${outer.home}/my tool's`, `${outer.home}/my shop`];
  outer.sh(
    `mkdir "${installed}" && cd "${PROJECT_ROOT}" && cp -r package.json "${installed}" && mkdir "${installed}/dist"`,
  );
  outer.sh(`cp "${PROJECT_ROOT}"/dist/*js "${installed}/dist" && ln -s "${PROJECT_ROOT}/node_modules" "${installed}"`);
  outer.sh(`cp -r . "${project}"`);
  const box = outer.at(project).with({ PATH: dirname(outer.sh("command -v git")) });
  const vouch = (...args) =>
    JSON.parse(box.exec([process.execPath, `${installed}/dist/vouch.cjs`, ...args, "--json"]).stdout);
  expect(vouch("setup", "claude").notices).toMatchObject([{ code: "NOT_ON_PATH" }]);
  const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0];
  expect(box.sh(`echo '{"hook_event_name":"SessionStart","session_id":"1"}' | ${command}`)).toContain(
    "you hold no task",
  );
  expect(vouch("doctor")).toMatchObject({
    ok: true,
    last_fired: { claude: { start: expect.any(String), stop: null } },
  });
  expect(vouch("setup", "claude", "--remove").files).toMatchObject([{ change: "deleted" }, { change: "deleted" }]);
});

test.each([
  ["{ nope", /line 1/],
  ["[]", /table of settings/],
  ['{ "hooks": { "Stop": {} } }', /hooks.Stop is not a list/],
  ['{ "hooks": 3 }', /hooks is not a table/],
  [Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
])("settings that cannot be used are refused, and nothing is written: %s", async (text, why) => {
  const box = sandbox({ ...PROJECT, ".claude/settings.json": text });
  expectRefusal(await box.run("setup", "claude"), why);
  expect(changes(box)).toBe("");
});

test("doctor finds a missing program, a missing hook and a broken ledger, and runs no hook that a repository chose", async () => {
  const box = sandbox({ ...PROJECT, "vouch.cjs": 'require("fs").writeFileSync("ran", "")' });
  await box.vouch("setup", "gemini");
  box.write("vouch.toml", '[checks.build]\nrun = "no-such-program"\n');
  const settings = JSON.parse(box.read(".gemini/settings.json"));
  delete settings.hooks.AfterAgent;
  settings.hooks.BeforeTool[0].hooks[0].command = "node ./vouch.cjs hook gemini";
  box.write(".gemini/settings.json", JSON.stringify(settings));
  box.write(".git/vouch/ledger.db", "not a database ".repeat(100));
  expect((await problems(box)).map(({ area, message }) => `${area}: ${message}`)).toEqual(
    [/^ledger: /, /^checks: .*no-such-program/, /no Vouch hook on AfterAgent/, /hook failed/, /not this Vouch/].map(
      (why) => expect.stringMatching(why),
    ),
  );
  expect([(await box.run("doctor")).status, box.has("ran")]).toEqual([1, false]);
});

test.each([
  [
    "codex",
    ".codex/config.toml",
    'model = "x"\n\n# Docs.\n[mcp_servers.docs]\ncommand = "docs"\n\n# Sandbox.\n[sandbox_workspace_write]\n# None yet.\n',
  ],
  ["codex", ".codex/config.toml", 'model = "x"\n[sandbox_workspace_write]\nwritable_roots = ["LEDGER"]\n'],
  [
    "gemini",
    ".gemini/settings.json",
    '{\n  "model": "x",\n  "mcpServers": {\n    // "old": {}\n  },\n  "hooks": {\n    // Later.\n  }\n}\n',
  ],
  ["claude", ".mcp.json", '{\n  "model": "x",\n  "mcpServers": {}\n}\n'],
])("--remove leaves the user's text of %s whole, also after they edited it: %#", async (harness, file, template) => {
  const box = sandbox();
  const text = template.replace("LEDGER", box.path(".git/vouch"));
  box.write(file, text);
  await box.vouch("setup", harness);
  box.write(file, box.read(file).replace('"x"', '"y"'));
  await box.vouch("setup", harness, "--remove");
  expect(box.read(file)).toBe(text.replace('"x"', '"y"'));
});

test("the user's own writable roots, which the project's list replaces, stay writable", async () => {
  const box = sandbox();
  box.write("../.codex/config.toml", '[sandbox_workspace_write]\nwritable_roots = ["/cache"]\n');
  expect(await box.vouch("setup", "codex")).toContain("so it repeats: /cache");
  expect(parse(box.read(".codex/config.toml")).sandbox_workspace_write.writable_roots).toEqual([
    "/cache",
    box.path(".git/vouch"),
  ]);
  await box.vouch("setup", "codex", "--remove");
  expect(changes(box)).toBe("");
});
