import { expect, test } from "vitest";
import { addedTo, failuresInOutput } from "../../src/doc-review/validation/failures.ts";
import { refused } from "../support/team.ts";
import { editing, NOTE, planOf, proposing, replacing, START } from "./editing.ts";

const headed = (line) => START.replace("user-verified: true", line);
const PLAN = planOf("readability-and-flow");
const RENAMING = replacing("## Why", "## Reasons");
const KEPT = replacing("costly", "dear");
const lastComplaint = ({ requests }) => requests.findLast(({ prompt }) => prompt.includes("asked this before"))?.prompt;

/** As Commonplace declares it: a spec names a schema of the whole note, which builds on another. */
const TYPED = {
  [NOTE]: headed("type: adr"),
  "types/adr.md": "---\nschema: ./adr.schema.yaml\n---\nThe spec.",
  "types/adr.schema.yaml": `$schema: "https://json-schema.org/draft/2020-12/schema"
allOf:
  - $ref: ./base.schema.yaml
  - properties:
      headings:
        allOf: [{ contains: { const: "## Why" } }, { contains: { const: "## Cost" } }]
`,
  "types/base.schema.yaml": `properties:
  frontmatter:
    required: [description, owner]
    properties:
      description: { maxLength: 30, allOf: [{ minLength: 10, severity: warn }] }
`,
};

test.each([
  ["a full pass", { edit: replacing(/description.*\n/, "") }, ({ fullPass }) => fullPass()],
  [
    "a revision",
    { "opening-and-title": replacing("About retries", '""') },
    ({ revise }) => revise(planOf("opening-and-title")),
  ],
])("%s cannot drop the description, even with no schema", async (_, workers, run) => {
  const project = await editing(workers);
  expect(await run(project)).toMatchObject({
    status: "incomplete",
    "waiting-for": { what: expect.stringContaining('without its "description"') },
  });
});

test.each([
  [
    "edit",
    replacing("About retries", "About retries, at much too great a length"),
    /description must NOT have more than 30/,
  ],
  ["copyedit", RENAMING, /headings must contain .*"## Why"/],
])("in a full pass, a step %s that breaks the type's schema is asked for again", async (step, bad, why) => {
  const { box, model, fullPass } = await editing({ [step]: [bad, KEPT] }, TYPED);
  const { status, run } = await fullPass();
  expect([status, lastComplaint(model)]).toEqual(["waiting", expect.stringMatching(why)]);
  expect(lastComplaint(model)).not.toMatch(/owner|## Cost/);
  expect(box.read(`${run}/artifact/final.md`)).toMatch(/About retries\n.*## Why.*dear/s);
});

test("what failed before, and what the schema only warns of, refuse no edit", async () => {
  const edit = (prompt) => replacing("About retries", "Retries")(prompt).replace("## Why", "## First\n\n## Why");
  const { model, fullPass } = await editing({ edit }, TYPED);
  expect([(await fullPass()).status, lastComplaint(model)]).toEqual(["waiting", undefined]);
});

test.each([
  ["draft 7, with an id on the web", "$schema: ../schemas/page.json"],
  ["a spec's own front matter", "type: page"],
])("a schema of the front matter alone holds too: %s", async (_, line) => {
  const files = {
    [NOTE]: headed(line),
    "types/page.md": "---\nschema: { properties: { description: { pattern: ^About } } }\n---\n",
    "schemas/page.json": JSON.stringify({
      $schema: "http://json-schema.org/draft-07/schema#",
      $id: "https://example.com/schemas/page.json",
      properties: { description: { $ref: "text.json#/definitions/about" }, tags: { items: [{ type: "string" }] } },
    }),
    "schemas/text.json": '{\n\t"definitions": {"about": {"pattern": "^About"}}\n}',
  };
  const { revise } = await editing({ "opening-and-title": replacing("About", "On") }, files);
  expect((await revise(planOf("opening-and-title")))["waiting-for"].what).toMatch(/description must match pattern/);
});

test("a person's selection is held to the schema, and can be mended", async () => {
  const { box, revise, approve, edit } = await editing(
    { "plain-wording": proposing(["## Why", "## Why"], ["costly", "dear"]) },
    TYPED,
  );
  const first = await revise(planOf("plain-wording"));
  const { file } = first["waiting-for"];
  edit(file, /replacement: .*Why.*/, 'replacement: "## Reasons"');
  await approve(first);
  const second = await revise();
  expect(second["waiting-for"]).toMatchObject({ file, what: expect.stringContaining("breaks types/adr.schema.yaml") });
  edit(file, "decision: accept", "decision: reject");
  await approve(second);
  await approve(await revise());
  expect([(await revise()).status, box.read(NOTE)]).toEqual(["published", TYPED[NOTE].replace("costly", "dear")]);
});

test("a text that was approved before the schema came is not published, and its pass can be retried", async () => {
  const workers = { "readability-and-flow": [RENAMING, RENAMING, RENAMING, KEPT] };
  const { box, revise, approve, call } = await editing(workers, { ...TYPED, "types/adr.md": "The spec." });
  await approve(await revise(PLAN));
  box.write("types/adr.md", TYPED["types/adr.md"]);
  const { status, run } = await revise();
  expect([status, box.read(NOTE)]).toEqual(["incomplete", TYPED[NOTE]]);
  await call("review_retry", { run, job: "readability-and-flow" });
  expect([(await revise()).status, box.read(NOTE)]).toEqual(["waiting", TYPED[NOTE]]);
});

test("a broken schema is refused before any call, and one that cannot be had is named", async () => {
  const { box, model, revise, edit } = await editing({}, TYPED);
  for (const text of ["properties: [", "$ref: ./gone.yaml", "required: 7"]) {
    box.write("types/base.schema.yaml", text);
    expect((await refused(revise(PLAN), "invalid_config")).message).toContain("types/adr.schema.yaml cannot be used");
  }
  expect(model.requests).toEqual([]);
  box.write("types/base.schema.yaml", "$ref: https://example.com/base.json");
  expect((await revise(PLAN)).notices).toMatchObject([
    { code: "UNVALIDATED", message: expect.stringContaining("not fetched") },
  ]);
  edit(NOTE, "adr", "memo");
  expect((await revise(PLAN)).notices).toContainEqual({
    code: "UNVALIDATED",
    message: expect.stringContaining('"memo"'),
  });
});

const VALIDATOR = `const fs = require("node:fs"), path = process.argv[2], text = fs.readFileSync(path, "utf8");
const lacking = fs.readFileSync("headings.txt", "utf8").split(",").filter((heading) => !text.includes(heading));
for (const heading of lacking) console.error(\`\${process.cwd()}/\${path}:\${text.length} lacks \${heading}\`);
fs.writeFileSync("litter.txt", "");
process.exit(lacking.length && 1);`;

async function validated(workers, headings, options) {
  const project = await editing(workers, { "validate.cjs": VALIDATOR, "headings.txt": headings }, options);
  project.edit("vouch.toml", "[review]", '[review]\nvalidate = "node validate.cjs {note}"');
  return project;
}

test.each([
  ["in git", "## Why", true],
  ["outside git, where the note fails already", "## Why,## Cost", false],
])("the project's validator sees each text in a copy, %s", async (_, headings, git) => {
  const { box, model, revise, approve } = await validated({ "readability-and-flow": [RENAMING, KEPT] }, headings, {
    git,
  });
  const report = await revise(PLAN);
  expect(lastComplaint(model)).toMatch(/fails the project's validator: \.\/docs\/a.md:\d+ lacks ## Why\. Answer/);
  expect(report.notices.map(({ code }) => code)).toEqual(git ? [] : ["UNVALIDATED"]);
  expect([box.read(NOTE), box.has("litter.txt")]).toEqual([START, false]);
  await approve(report);
  expect([await revise(), model.requests.length]).toMatchObject([{ status: "published", complete: true }, 2]);
});

test("the validator is asked again at publication, and a dry run starts none", async () => {
  const { box, model, fullPass, approve, edit } = await validated(
    { edit: [RENAMING, replacing("utilise", "use")] },
    "## Why",
  );
  await approve(await fullPass());
  box.write("headings.txt", "## Why,utilise");
  expect([(await fullPass()).status, box.read(NOTE)]).toEqual(["incomplete", START]);
  const calls = model.requests.length;
  edit("vouch.toml", "node validate.cjs", "no-such-validator");
  expect((await refused(fullPass(), "program_not_found")).hint).toContain("review.validate");
  expect([await fullPass({ dry_run: true }), model.requests.length]).toMatchObject([{ calls: 0 }, calls]);
  edit("vouch.toml", "{note}", "{note} && true");
  expect((await refused(fullPass(), "invalid_config")).message).toContain("without a shell");
});

test("of a validator that failed before, only a new complaint counts", () => {
  const report = (pass, warn, fail) =>
    failuresInOutput(
      [
        "PASS:",
        ...pass,
        "WARN:",
        ...warn,
        "FAIL:",
        ...fail,
        `Overall: FAIL (${fail.length} fails${warn.length ? ", 1 warnings" : ""})`,
      ],
      "",
    );
  const before = report(["- has a title"], [], ["- line 3: no owner", "- no date"]);
  expect(addedTo(before, report(["- has a date"], ["- is long"], ["- line 14: no owner"]))).toEqual([]);
  expect(addedTo(before, report([], [], ["- line 3: no owner", "- line 9: no owner", "- no title"]))).toEqual([
    "- line 9: no owner",
    "- no title",
  ]);
});

test("an old complaint is not new because its excerpt was edited, or another was mended", () => {
  const report = (line, ...more) =>
    failuresInOutput(
      [
        `a.md:8 MD034 Bare URL [Context: "${line.slice(0, 12)}..."]`,
        `> 8 | ${line}`,
        ...more,
        `Found ${more.length + 1} error${more.length > 0 ? "s" : ""}`,
      ],
      `# The owner and the date\n\n${line}\n`,
    );
  const [was, is] = ["We utilise https://example.org", "We use https://example.org"];
  const before = report(was, "a.md:1 lacks 'owner'");
  expect(addedTo(before, report(is))).toEqual([]);
  expect(addedTo(before, report(is, "a.md:1 lacks 'date'"))).toEqual(["a.md:1 lacks 'date'"]);
  expect(addedTo(before, report(is, `a.md:9 MD034 Bare URL [Context: "${is}"]`))).toHaveLength(1);
});

test("where a validator prints only the offending lines, one more is new", () => {
  const printing = (...lines) => failuresInOutput(lines, lines.join("\n"));
  expect(addedTo(printing("TODO utilise it"), printing("TODO use it"))).toEqual([]);
  expect(addedTo(printing("TODO use it"), printing("TODO use it", "TODO stop"))).toEqual(["TODO stop"]);
});
