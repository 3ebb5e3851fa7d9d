import { load } from "js-yaml";
import { expect, test } from "vitest";
import { sha256 } from "../../src/util/hash/hash.ts";
import { expectRefusal, sandbox } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";
import { answering, DOCS, finding, gate, namesIn, ONE, PASS, reviewing } from "./project.ts";

const RESULTS = ".vouch/review/results";

test("a result is a Markdown file that git ignores, with what it was made from", async () => {
  const { box, sweep } = await reviewing([finding("give up")], { ...DOCS, "review-gates/own/one.md": gate() });
  const { run } = await sweep(ONE);
  const [, head, body] = box.read(`${RESULTS}/docs/a.md/own/one.md`).split("---\n");
  expect(load(head)).toEqual({
    note: "docs/a.md",
    "note-sha256": sha256(DOCS["docs/a.md"]),
    criterion: "review-gates/own/one.md",
    "criterion-sha256": sha256(gate()),
    sources: {},
    outcome: "warn",
    profile: { api: "openai", "launch-model": "judge", effort: null },
    model: "judge-served",
    run,
    launch: 1,
    "completed-at": expect.stringMatching(/^20.*Z$/),
  });
  expect(body.trim()).toBe(finding("give up"));
  expect([box.sh("git status --porcelain"), box.has(".git/vouch/ledger.db")]).toEqual(["", false]);
});

test("only an edit to what a gate watches, or to the gate, makes its result stale; undone, it holds again", async () => {
  const { box, sweep, states, edit } = await reviewing(answering, {
    ...DOCS,
    "review-gates/own/all.md": gate("watches: [body, tags]"),
  });
  await sweep();
  const after = async (path, from, to) => {
    const text = box.read(path);
    edit(path, from, to);
    const found = await states({ notes: ["docs/a.md"], stale: true });
    box.write(path, text);
    return Object.entries(found).map((entry) => entry.join(" ").replace("docs/a.md own/", ""));
  };
  expect(await after("docs/a.md", /\n/g, "\r\n")).toEqual([]);
  expect(await after("docs/a.md", "[x]", "[y]")).toEqual(["all stale note"]);
  expect(await after("docs/a.md", "times,\n", "times,  \n\n")).toEqual(["all stale note"]);
  expect(await after("docs/a.md", "few", "couple of")).toEqual(["all stale note", "one stale note"]);
  expect(await after("docs/a.md", "# Retries", "Draft!\n# Retries")).toEqual(["all stale note", "one stale note"]);
  expect(await after("docs/a.md", "# Retries", "# Tries")).toEqual(["all stale note", "two stale note"]);
  expect(await after("review-gates/own/two.md", "vague", "woolly")).toEqual(["two stale criterion"]);
  expect(await states({ stale: true })).toEqual({});
});

test("a linked file is an input where the gate read it, and only there", async () => {
  const files = { ...DOCS, "review-gates/own/linked.md": gate("reads: links"), "review-gates/own/asks.md": gate() };
  const asksFirst = (request) =>
    namesIn(request.prompt, "criterion")[0] === "own/asks" && !request.prompt.includes("limit = 10")
      ? "## Read: ../src/limit.js"
      : PASS;
  const { model, sweep, states, edit } = await reviewing(asksFirst, files);
  await sweep({ notes: ["docs/b.md"] });
  expect(
    model.requests.map(({ prompt }) =>
      `${namesIn(prompt, "criterion")} ${namesIn(prompt, "source")} ${namesIn(prompt, "available")}`.trim(),
    ),
  ).toEqual([
    "own/asks  linked files",
    "own/asks src/limit.js",
    "own/linked src/limit.js",
    "own/one  linked files",
    "own/two",
  ]);
  edit("src/limit.js", "10", "20");
  expect(await states({ stale: true })).toEqual({
    "docs/b.md own/asks": "stale src/limit.js",
    "docs/b.md own/linked": "stale src/limit.js",
  });
});

test("a model gets linked files and one derived path, and nothing else", async () => {
  const links = [
    "../sources/paper.ingest.md",
    "../.env",
    "../tmp/keys.json",
    "../../outside.md",
    "gone.md",
    "out.md",
    "https://example.com/x.md",
  ];
  const files = {
    ...DOCS,
    ".gitignore": "tmp/\n.snapshots/\n",
    "docs/a.md": `# A\n${links.map((link) => `[x](${link})`).join("\n")}\n\`[code](b.md)\`\n`,
    "sources/paper.ingest.md": "Ingested.",
    "sources/.snapshots/paper.md": "The whole paper.",
    "other/paper.md": "SECRET",
    ".env": "SECRET",
    "tmp/keys.json": "SECRET",
    "../outside.md": "SECRET",
  };
  const reading = (...paths) => paths.map((path) => `## Read: ${path}`).join("\n");
  const { box, model, sweep, states } = await reviewing(
    [
      reading("docs/b.md"),
      reading("../../elsewhere.md"),
      reading(
        "../sources/.snapshots/paper.md",
        "../../outside.md",
        ".env",
        "tmp/keys.json",
        "docs/gone.md",
        "docs/out.md",
      ),
      reading("other/paper.md"),
      PASS,
    ],
    files,
  );
  box.sh("ln -s ../../outside.md docs/out.md");
  expect((await sweep(ONE)).counts.reviewed).toBe(1);
  const last = model.requests.at(-1).prompt;
  expect(namesIn(last, "source")).toEqual(["sources/.snapshots/paper.md"]);
  expect(last).toMatch(
    /".env" is kept from models.*"docs\/gone.md" does not exist.*asks for other\/paper.md, which is neither linked/s,
  );
  expect(JSON.stringify(model.requests)).not.toContain("SECRET");
  box.write("docs/gone.md", "It has come.");
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": "stale docs/gone.md" });
});

test("a moved note keeps its results, unless its links then lead elsewhere", async () => {
  const { box, model, sweep, status, states } = await reviewing(answering, {
    ...DOCS,
    "review-gates/own/one.md": gate("reads: links"),
  });
  await sweep();
  box.sh("mkdir docs/deep && mv docs/a.md docs/b.md docs/deep");
  const moved = {
    "docs/deep/a.md own/one": "fresh",
    "docs/deep/a.md own/two": "fresh",
    "docs/deep/b.md own/two": "fresh",
  };
  expect(await states({ notes: ["docs/deep"] })).toEqual({ ...moved, "docs/deep/b.md own/one": "missing" });
  expect(await states({})).toEqual(moved);
  expect((await sweep({ notes: ["docs/deep"] })).counts).toMatchObject({ fresh: 3, reviewed: 1 });
  expect(model.requests).toHaveLength(5);
  expect([box.has(`${RESULTS}/docs/a.md`), box.has(`${RESULTS}/docs/deep/a.md/own/one.md`)]).toEqual([false, true]);
  expect((await status({})).orphaned).toEqual([`${RESULTS}/docs/b.md/own/one.md`]);

  box.write("docs/deep/a.md", "# A\nSee [b](b.md).");
  await sweep({ notes: ["docs/deep/a.md"] });
  box.sh("mv docs/deep docs/guide");
  expect((await sweep({ notes: ["docs/guide/a.md"] })).counts.fresh).toBe(2);
  box.write("docs/guide/b.md", "Other words.");
  expect(await states({ notes: ["docs/guide/a.md"], stale: true })).toEqual({
    "docs/guide/a.md own/one": "stale docs/guide/b.md",
  });
});

test("without notes it covers what is stored, and a broken gate or result stops nothing", async () => {
  const { box, sweep, status } = await reviewing((request) =>
    request.prompt.includes("Retries") ? finding("give up") : PASS,
  );
  await sweep();
  box.write("docs/c.md", "---\n: [\n---\nNever reviewed.");
  const rows = async (input) =>
    (await status(input)).items.map(
      ({ note, criterion, outcome, model }) => `${note} ${criterion} ${outcome} ${model}`,
    );
  expect(await rows({ fresh: true, outcomes: ["warn"] })).toEqual([
    "docs/a.md own/one warn judge-served",
    "docs/a.md own/two warn judge-served",
  ]);
  expect(await rows({ notes: ["docs"], stale: true, criteria: ["own/two"] })).toEqual(["docs/c.md own/two null null"]);
  expect(await status({ limit: 1 })).toMatchObject({
    total: 4,
    complete: false,
    more: "vouch review status --limit 4",
  });

  box.write(`${RESULTS}/docs/b.md/own/one.md`, '---\nnote: "docs/b.md"\noutcome: gre');
  box.write("review-gates/own/three.md", gate("staleness: rewrite(0.5)"));
  box.write("review-gates/flat.md", gate());
  box.sh("rm review-gates/own/two.md");
  const { counts, flaws, orphaned } = await status({ notes: ["docs"] });
  expect(counts).toEqual({ fresh: 1, stale: 0, missing: 2, orphaned: 2, warn: 1, fail: 0 });
  expect(flaws.map(({ path }) => path)).toEqual([
    "review-gates/flat.md",
    "review-gates/own/three.md",
    "docs/c.md",
    `${RESULTS}/docs/b.md/own/one.md`,
  ]);
  expect((await status({})).orphaned).toEqual(orphaned);
  // A gate that was left out has not been passed.
  expect(await sweep()).toMatchObject({ complete: false, counts: { fresh: 1, reviewed: 2 } });
});

test.each([
  [gate("gate_id: other/name"), /its gate_id is "other\/name"/],
  [gate("reads: everything"), /its reads is "everything"/],
  [gate("watches: [body"), /front matter does not parse/],
  ["## Failure mode\nVague.", /no heading "## Test"/],
  ["\0", /is not text/],
])("a gate that cannot be used says why: %j", async (text, why) => {
  const { call } = await reviewing([], { ...DOCS, "review-gates/own/two.md": text }, { git: false });
  expect(await call("review_criteria", {})).toMatchObject({
    total: 1,
    flaws: [{ message: expect.stringMatching(why) }],
  });
});

test("a Commonplace knowledge base is read as it is", async () => {
  const note = (head) => `---\n${head}\n---\n# A claim\n\nIt holds.\n`;
  const whole = (id, more = "") =>
    gate(`gate_id: ${id}\nname: G\ntype: kb/types/review-gate.md\nwatches: [body]\nstaleness: changed\n${more}`);
  const { box, model, sweep, states, call } = await reviewing(answering, {
    "kb/instructions/review-gates/prose/any.md": whole("prose/any"),
    "kb/instructions/review-gates/prose/claims.md": whole("prose/claims", "requires_trait: title-as-claim"),
    "kb/instructions/review-gates/semantic/terms.md": whole("semantic/terms", "requires_type: [types/definition.md]"),
    "kb/instructions/critique-note.md": "Attack it.",
    "kb/instructions/review-profiles.yaml":
      "default: big\nprofiles:\n  big: {harness: claude, launch-model: opus, effort: high, flags: {allowed-tools: Bash}}\n",
    "kb/types/note.md": "The spec of a note.",
    "kb/types/definition.md": "The spec of a definition.",
    "kb/theory/COLLECTION.md": note("type: kb/types/note.md"),
    "kb/theory/claim.md": note("type: kb/types/note.md\ntraits: [title-as-claim]"),
    "kb/theory/term.md": note("type: ../types/definition.md"),
    "kb/theory/dir-index.md": note("type: kb/types/note.md"),
    "kb/theory/raw.md": "No front matter.",
    "kb/theory/nested/deep.md": note("type: note"),
    "kb/work/.commonplace-validation-ignore": "",
    "kb/work/draft.md": note("type: kb/types/note.md"),
  });
  const pairs = async (input) => Object.keys(await states(input)).map((pair) => pair.replace("kb/theory/", ""));
  expect(await pairs({ notes: ["kb/theory", "kb/work"] })).toEqual([
    ...["prose/any", "prose/claims", "kb/types/note", "kb/theory/COLLECTION"].map((id) => `claim.md ${id}`),
    ...["prose/any", "semantic/terms", "kb/types/definition", "kb/theory/COLLECTION"].map((id) => `term.md ${id}`),
  ]);
  expect(await pairs({ notes: ["kb", "kb/work/draft.md"], recursive: true, criteria: ["type/note"] })).toEqual([
    "claim.md kb/types/note",
    "nested/deep.md kb/types/note",
    "kb/work/draft.md kb/types/note",
  ]);
  const input = {
    notes: ["kb/theory/claim.md"],
    criteria: ["collection/theory", "critique", "type"],
    grouping: "bundle",
  };
  expect(await call("review_gates", input)).toMatchObject({ profile: "big", stopped: { code: "launch-failed" } });
  const { pairs: swept } = await sweep({ ...input, profile: "scripted" });
  expect(swept.map(({ outcome, result }) => `${outcome} ${result}`)).toEqual(
    [
      ["report", "kb/instructions/critique-note"],
      ["pass", "kb/types/note"],
      ["pass", "kb/theory/COLLECTION"],
    ].map(([outcome, id]) => `${outcome} kb/reports/state/review/results/kb/theory/claim.md/${id}.md`),
  );
  expect(namesIn(model.requests[2].prompt, "source")).toEqual(["kb/types/note.md"]);

  // As another program would write it.
  const head = `note: kb/theory/term.md\nnote-sha256: ${sha256(box.read("kb/theory/term.md"))}\ncriterion: kb/types/definition.md\ncriterion-sha256: ${sha256("The spec of a definition.")}\noutcome: warn\nmodel:\n- opus`;
  box.write(
    "kb/reports/state/review/results/kb/theory/term.md/kb/types/definition.md",
    `---\n${head}\n---\nHm.\n## Result: WARN\n`,
  );
  expect(await pairs({ fresh: true, outcomes: ["warn"] })).toEqual(["term.md kb/types/definition"]);
});

test("SARIF puts each fresh finding at its quotation", async () => {
  const review = finding("times, and then", "FAIL").replace("This is", "The {0} [here] is");
  const { box, sweep, edit } = await reviewing([review, finding("Retries")], {
    ...DOCS,
    "docs/a b.md": DOCS["docs/a.md"],
  });
  await sweep({ notes: ["docs/a b.md"] });
  edit("review-gates/own/two.md", "vague", "woolly");
  const { version, runs } = JSON.parse(await box.at("docs").vouch("review", "status", "--format", "sarif"));
  expect(version).toBe("2.1.0");
  expect(runs[0].results).toEqual([
    {
      ruleId: "own/one",
      level: "error",
      message: { text: "The {{0}} \\[here\\] is vague." },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "docs/a%20b.md", uriBaseId: "%SRCROOT%" },
            region: { startLine: 7, startColumn: 16, endLine: 8, endColumn: 9 },
          },
        },
      ],
    },
  ]);
  expect(runs[0].invocations[0].toolExecutionNotifications).toMatchObject([
    { message: { text: "1 pair without a fresh result." } },
  ]);
});

test("a bare folder has the gates that come with Vouch, and a project's own replace and join them", async () => {
  const box = sandbox({ "one.md": "Plain text.", "sub/two.md": "More." }, { git: false });
  const listed = await box.json("review", "criteria");
  expect([listed.total, listed.flaws]).toEqual([15, []]);
  expect(await box.json("review", "status", ".")).toMatchObject({
    counts: { missing: 15 },
    notices: [{ code: "NESTED_NOTES" }],
  });
  box.write("review-gates/clarity/title-fits.md", gate("requires_type: adr"));
  box.write("review-gates/own/one.md", gate());
  const dry = await box.vouch(
    "review",
    "run",
    "gates",
    ".",
    "-r",
    "--criteria",
    "clarity",
    "own,critique",
    "--grouping",
    "bundle",
    "--dry-run",
  );
  expect(dry).toContain("10 pairs to review in 6 calls; 0 fresh.");
  expect(box.has(".vouch")).toBe(false);

  expect((await box.json("review", "run", "gates", ".", "--all-gates")).profile).toBe("sonnet");
  box.write("vouch.toml", '[profiles.a]\nharness = "codex"\n[profiles.b]\nharness = "gemini"\n');
  expectRefusal(await box.run("review", "run", "gates", ".", "--all-gates"), /No model has been chosen/, /--profile/);
  expectRefusal(await box.run("review", "run", "gates", "."), /--criteria/, /vouch review criteria/);
  expectRefusal(await box.run("review", "run", "one.md"), /needs one more word/, /review run gates/);
  expectRefusal(
    await box.run("review", "status", ".", "--criteria", "point-first"),
    /no gate, bundle or lens/,
    /"clarity\/point-first"/,
  );
  expectRefusal(await box.run("review", "status", ".."), /is outside/, /Go to its folder/);
  const { status } = await reviewing([]);
  await refused(status({ notes: ["docs/none.md"] }), "not_found");
  await refused(status({ notes: ["src/limit.js"] }), "invalid_input");
});

test("several outcomes are named with spaces or with commas", async () => {
  const { box, sweep } = await reviewing([finding("give up"), finding("Retries", "FAIL"), PASS, PASS]);
  await sweep();
  for (const outcomes of [["warn", "fail"], ["warn,fail"]])
    expect((await box.json("review", "status", "--outcome", ...outcomes)).items).toMatchObject([
      { outcome: "fail" },
      { outcome: "warn" },
    ]);
});

test("whatever is asked for, a deleted note's results are orphaned, and a moved note's are not", async () => {
  const { box, sweep, status } = await reviewing();
  await sweep();
  box.sh("mkdir away && mv docs/a.md away && rm docs/b.md && echo '# C' > docs/c.md");
  for (const scope of [{ notes: ["docs"] }, { criteria: ["own/one"] }])
    expect((await status(scope)).orphaned).toEqual(["one", "two"].map((id) => `${RESULTS}/docs/b.md/own/${id}.md`));
});

test("a folder leaves out indexes and type specs, which can still be named", async () => {
  const { states } = await reviewing([], {
    "review-gates/own/one.md": gate(),
    "docs/index.md": "# Welcome\n",
    "docs/all.md": "---\ntype: index\n---\n# All notes\n",
    "docs/adr.md": "---\ntype: types/type-spec.md\n---\n# A decision\n",
  });
  expect(Object.keys(await states())).toEqual(["docs/index.md own/one"]);
  expect(Object.keys(await states({ notes: ["docs/all.md"] }))).toEqual(["docs/all.md own/one"]);
});
