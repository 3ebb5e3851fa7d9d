import { expect, test } from "vitest";
import { parseProject } from "../../src/checkout/project/project.ts";
import { expectRefusal, sandbox } from "../support/sandbox.ts";

const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const SCRIPTS = manifest({ scripts: { test: "vitest run", lint: "eslint .", typecheck: "tsc" } });

test("init writes at the top of the repository, and repeating it changes nothing", async () => {
  const box = sandbox({ ...SCRIPTS, "src/a.js": "" });
  expect((await box.at("src").json("init")).checks.map(({ name }) => name)).toEqual(["tests", "lint", "types"]);
  await box.vouch("add", "Keep me");
  const edited = '# Mine\n[checks.tests]\nrun = "npm run test:unit"\n';
  box.write("vouch.toml", edited);
  expect(await box.vouch("init")).toContain("Found but not declared: npm run lint");
  expect(box.read("vouch.toml")).toBe(edited);
  expect((await box.json("list")).total).toBe(1);
});

test("init fills in a vouch.toml that has no checks yet", async () => {
  const box = sandbox({});
  await box.vouch("init");
  const empty = box.read("vouch.toml");
  await box.vouch("init");
  expect(box.read("vouch.toml")).toBe(empty);
  box.write("Makefile", "test:\n");
  expect((await box.json("init")).checks).toMatchObject([{ name: "tests", run: "make test" }]);
});

test("outside git the ledger is in .vouch/, and stays the ledger after git init", async () => {
  const box = sandbox({ Makefile: "lint:\n\ttrue\n", "src/a": "" }, { git: false });
  box.sh("vouch init && cd src && vouch add Early && vouch start T-1");
  expectRefusal(await box.run("run"), /not a git repository/, /git init/);
  box.sh("git init -q");
  expect((await box.json("run")).verdict).toBe("verified");
  expect((await box.json("done", "-m", "Before any commit")).handoff.code).toMatchObject({
    branch: "main",
    base: null,
  });
  expect(box.sh("git status --porcelain")).not.toContain(".vouch");
});

test.each([
  ["[checks.tests]\nrun = npm test", /line 2/, /run = npm test/],
  ['[check.tests]\nrun = "x"', /Unknown key "check"/, /"checks"/],
  ['[checks.tests]\nrun = "x"\ntimout = "1m"', /checks.tests.timout/, /"timeout"/],
  ['[checks.tests]\nrun = "x"\nkind = "test"', /checks.tests.kind/, /"tests"/],
  ['[checks.tests]\nrun = "x"\ntimeout = "30"', /duration/, /./],
  ['[checks.tests]\nrun = "x"\ntimeout = "30d"', /24h/, /./],
  ['[checks.Tests]\nrun = "x"', /lower-case/, /./],
  ["[checks.tests]\nrun = []", /names no program/, /./],
  ["[checks.tests]\nrun = 1", /command line/, /./],
  ['[checks.tests]\nrun = "a && b"', /"&&".*without a shell/, /"sh", "-c"/],
  ['[checks.tests]\nrun = "a 2>&1|tail"', /without a shell/, /./],
  ['[checks.tests]\nrun = "CI=1 a"', /variable/, /env =/],
  ['[checks.tests]\nrun = "a \'b"', /split into words/, /quote/],
  ['[checks.tests]\nrun = "a"\ncwd = "../b"', /inside the repository/, /./],
  ['[checks.tests]\nrun = "a"\ninputs = "src"', /must be a list/, /./],
])("vouch.toml is refused for %j", (source, message, hint) => {
  expect(() => parseProject(source)).toThrow(
    expect.objectContaining({
      code: "invalid_config",
      message: expect.stringMatching(message),
      hint: expect.stringMatching(hint),
    }),
  );
});

test("vouch.toml reads the same with a byte-order mark, CRLF or UTF-16, and is refused in Latin-1", async () => {
  const source = '\ufeff[checks.build]\r\nrun = "echo größe"\r\n';
  for (const bytes of [Buffer.from(source), Buffer.from(source, "utf16le")]) {
    expect((await sandbox({ "vouch.toml": bytes }).json("init")).checks).toEqual([
      { name: "build", run: "echo 'größe'" },
    ]);
  }
  const latin = sandbox({ "vouch.toml": Buffer.from(source.slice(1), "latin1") });
  expectRefusal(await latin.run("init"), /vouch\.toml is not UTF-8 text: line 2/, /UTF-8/);
});
