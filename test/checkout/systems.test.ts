// What is written for macOS and Windows, as far as Linux can show it.
import { hostname } from "node:os";
import { expect, test } from "vitest";
import { machineName } from "../../src/checkout/sessions/machine.ts";
import { expectRefusal, PROJECT, sandbox, started } from "../support/sandbox.ts";

test("a Mac keeps the name that it first had, and other systems keep nothing", () => {
  const box = sandbox({}, { git: false });
  const file = `${box.home}/Library/Application Support/vouch/machine`;
  expect(machineName(box.env, "linux")).toBe(hostname());
  expect(box.has(file)).toBe(false);
  expect(machineName(box.env, "darwin")).toBe(hostname());
  expect(box.read(file)).toBe(`${hostname()}\n`);
  box.write(file, "at-home.local\n");
  expect(machineName(box.env, "darwin")).toBe("at-home.local");
});

test("without HOME, ~ is still the home folder and not a name that is absent everywhere", async () => {
  const box = await started(PROJECT, "--check", "removed");
  box.sh("git config user.name dev");
  expect(
    box.with({ HOME: undefined, GIT_CONFIG_GLOBAL: "/dev/null" }).built.json("verify", "removed", "--absent", "~")
      .passed,
  ).toBe(false);
});

test("what is merged in is not the task's change where git converts line ends", async () => {
  const box = sandbox({ ...PROJECT, "theirs.txt": "a\nb\n", "gone.txt": "a\n", "both.txt": "1\n2\n3\n4\n5\n6\n" });
  box.sh("git config core.autocrlf true && git checkout -qb topic && rm *.txt && git checkout -q -- '*.txt'");
  box.write("both.txt", box.read("both.txt").replace("1", "one"));
  await box.vouch("add", "Fix the discount");
  await box.vouch("start", "T-1");
  box.sh("git commit -qam before && git worktree add -q ../main main");
  box.at("../main").sh("sed -i s/b/c/ theirs.txt && sed -i s/6/six/ both.txt && rm gone.txt && echo n >new.txt");
  box.at("../main").sh("git add -A && git commit -qm theirs");
  box.sh("git merge -q --no-edit main");
  box.write("mine.txt", "m\r\n");
  expect(box.read("new.txt")).toBe("n\r\n");
  await box.vouch("done", "-m", "Added");
  expect((await box.json("diff", "T-1")).items.map(({ path }) => path)).toEqual(["mine.txt"]);
});

test("a Windows virtual environment is found, and a backslash is not silently dropped from a command", async () => {
  const box = sandbox({ "pytest.ini": "", "pyproject.toml": "", ".venv/Scripts/python.exe": "" });
  // Only Windows takes that file for a program, so elsewhere the command is named and left out.
  expect(await box.vouch("init")).toContain(".venv/Scripts/python -m pytest");
  box.write("vouch.toml", "[checks.tests]\nrun = '.venv\\Scripts\\pytest'\n");
  expectRefusal(await box.run("run", "tests"), /has a backslash that would be dropped/, /Write paths with \//);
});
