import { statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import {
  auditTaskArtifactFile,
  diskFiles,
  editTaskArtifactFile,
  openVouch,
  publishTaskArtifactHandoffFile,
  publishTaskDeliverableHandoffFile,
} from "../../src/index.ts";
import { expectRefusal, PROJECT, sandbox } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";
import { append, set, workOf } from "../support/work.ts";

async function setUp(files = {}) {
  const box = sandbox({ ...PROJECT, ...files });
  const vouch = openVouch({ cwd: box.cwd, env: box.env });
  onTestFinished(() => vouch.close());
  await vouch.call("create_task", { title: "Plan <!-- vouch:end T-1 -->" });
  const disk = diskFiles(box.cwd);
  const seen = async (file) => {
    const { version = "absent", sha256 = "absent" } = (await disk.read(file)) ?? {};
    return { task: "T-1", file, file_version: version, file_sha256: sha256 };
  };
  return { box, vouch, disk, seen, work: workOf(vouch) };
}

test("ordinary edits to a file are adopted and merged, and never overwritten", async () => {
  const { box, vouch, disk, seen, work } = await setUp({ "plan.json": '\ufeff{"a":1,\r\n"b":1,"c":1}' });
  const edit = async (edits, store = disk, observed = seen("plan.json")) =>
    editTaskArtifactFile(vouch, store, { ...(await observed), revision: (await work.show()).revision, edits });
  const inFile = () => JSON.parse(box.read("plan.json"));
  box.sh("chmod 640 plan.json");
  expect(await edit([set("/a", 2)])).toMatchObject({
    revision: 1,
    adopted: true,
    file: { written: true },
    feedback: { outcome: "unverified" },
  });
  expect([inFile(), statSync(box.path("plan.json")).mode & 0o777]).toEqual([{ a: 2, b: 1, c: 1 }, 0o640]);
  expect(await edit([])).toMatchObject({ revision: 1, adopted: false, file: { written: false } });

  await work.edit(set("/b", "in the ledger"));
  box.write("plan.json", '{"a":2,"b":1,"c":"in the file"}');
  await edit([set("/a", 3)]);
  expect(inFile()).toEqual({ a: 3, b: "in the ledger", c: "in the file" });

  await work.edit(set("/c", "ledger again"));
  const clashing = '{"a":3,"b":"in the ledger","c":"file again"}';
  box.write("plan.json", clashing);
  await refused(edit([]), "conflict");
  expect([box.read("plan.json"), (await work.show()).revision]).toEqual([clashing, 4]);
  box.write("plan.json", clashing.replace("file again", "ledger again"));
  await edit([]);

  const [before, bytes] = [await seen("plan.json"), box.read("plan.json")];
  box.sh("sleep 0.02");
  box.write("plan.json", bytes);
  await refused(edit([set("/a", 4)], disk, before), "conflict");

  const racing = {
    ...disk,
    compareAndWrite: (...args) =>
      disk.compareAndWrite(
        box.write("plan.json", bytes.replace("in the ledger", "just saved")) ?? args[0],
        ...args.slice(1),
      ),
  };
  expect((await refused(edit([set("/a", 5)], racing), "not_published")).message).toContain("kept as revision 5");
  expect(inFile()).toMatchObject({ a: 3, b: "just saved" });
  await edit([]);
  expect(inFile()).toEqual({ a: 5, b: "just saved", c: "ledger again" });

  for (const text of ['{"a":', '{"a":1,"a":2}']) {
    box.write("plan.json", text);
    await refused(edit([set("/a", 6)]), "invalid_input");
    expect(box.read("plan.json")).toBe(text);
  }
  box.sh("rm plan.json");
  await refused(edit([]), "file_unreadable");
  expect(box.has("plan.json")).toBe(false);
});

test("a file edit is adopted even if it restores an old value, adds rows beside another's, or was merged by hand", async () => {
  const { box, work } = await setUp();
  const sync = async (value, more) => {
    box.write("plan.json", JSON.stringify(value));
    await work.write("artifact_edit", { edits: [], file: "plan.json", ...more });
    return JSON.stringify(JSON.parse(box.read("plan.json")));
  };
  await work.edit(set("", { a: 1, rows: [1] }));
  await work.edit(set("/a", 2));
  expect([await sync({ a: 1, rows: [1] }), await sync({ rows: [1], a: 1 })]).toEqual([
    '{"a":1,"rows":[1]}',
    '{"rows":[1],"a":1}',
  ]);
  await work.edit([append("/rows", 2), append("/rows", 3)]);
  expect(await sync({ rows: [1, 3, 4], a: 1 })).toBe('{"rows":[1,2,3,4],"a":1}');
  for (const value of [8, 9]) await work.edit(set("/a", value));
  expect((await refused(sync({ rows: [1, 2, 3, 4], a: 8 }), "conflict")).hint).toContain("--file-revision 8");
  expect(await sync({ rows: [1, 2, 3, 4], a: 8 }, { file_revision: 8 })).toBe('{"rows":[1,2,3,4],"a":8}');

  await refused(work.call("work_handoff", { file: "plan.json" }), "invalid_input");
  await work.rules({ id: "small", path: "/a", op: "lte", expected: 1 });
  expect(await work.call("work_handoff", { file: "x".repeat(250) })).toMatchObject({
    file: { written: true },
    notices: [{ code: "WORK_FINDINGS" }],
  });
});

test("of writers that saw the same version one wins, and a link that is retargeted is another version", async () => {
  const { box, disk } = await setUp({ "a.txt": "same", "b.txt": "same" });
  const { version } = await disk.read("a.txt");
  const script = `import { diskFiles } from "${new URL("../../dist/lib/index.js", import.meta.url)}";
    console.log(Boolean(await diskFiles(".").compareAndWrite("a.txt", "${version}", String(process.pid))));`;
  const racers = await Promise.all(
    [1, 2, 3, 4].map(() => box.spawn([process.execPath, "--input-type=module", "-e", script]).ended),
  );
  expect(racers.map(({ stdout }) => stdout.trim()).sort()).toEqual(["false", "false", "false", "true"]);

  box.sh("printf same > a.txt && ln -s a.txt link && ln -s ../.gitconfig out");
  const linked = await disk.read("link");
  box.sh("ln -sf b.txt link");
  expect(await disk.compareAndWrite("link", linked.version, "new")).toBeNull();
  await disk.compareAndWrite("link", (await disk.read("link")).version, "new");
  expect([box.read("b.txt"), box.sh("readlink link; ls -A | grep -c vouch- || true")]).toEqual(["new", "b.txt\n0\n"]);
  for (const path of ["../elsewhere", "out", ".git/config"])
    await refused(disk.compareAndWrite(path, null, "x"), "not_allowed");
});

test("a handoff replaces only its own section, and an identical one writes nothing", async () => {
  const notes = "# Notes\r\n\r\nMine, before.\r\n";
  const { box, vouch, disk, seen, work } = await setUp({ "journal.md": notes, "out.json": '{"fence":"~~~~"}\n' });
  const publish = async ({ revision, sha256 }, more) =>
    publishTaskArtifactHandoffFile(vouch, disk, { ...(await seen("journal.md")), revision, sha256, ...more });
  const first = await work.edit(set("", { size: 1, fence: "~~~" }));
  await publish(first);
  box.write("journal.md", `${box.read("journal.md")}Mine, after.`);
  expect((await publish(first)).file.written).toBe(false);

  await work.write("work_journal", { entry: { text: "One\n<!-- vouch:end T-1 -->\n# Two" } });
  const second = await work.edit(set("/size", 2));
  await refused(publish({ ...second, sha256: first.sha256 }), "conflict");
  await publish(second);
  await publish(first, { section: "first" });
  expect(box.read("journal.md")).toMatch(
    /^# Notes\r\n\r\nMine, before.\r\n\r\n<!-- vouch:begin T-1 -->\r\n.*~~~~json.*"size": 2.*\r\n<!-- vouch:end T-1 -->\r\nMine, after.\r\n.*begin first.*"size": 1/s,
  );
  expect(box.read("journal.md").match(/^<!--/gm)).toHaveLength(4);

  const fromFile = async (from, file = "journal.md") => {
    const { file_version, file_sha256 } = await seen(from);
    return publishTaskDeliverableHandoffFile(vouch, disk, {
      ...(await seen(file)),
      from,
      from_version: file_version,
      sha256: file_sha256,
      section: "file",
    });
  };
  const { sha256 } = await fromFile("out.json");
  expect(box.read("journal.md")).toMatch(new RegExp(`out.json at version \\w+, SHA-256 \`${sha256}\`.*~~~~~json`, "s"));
  box.sh("ln check.sh alias.md");
  expect((await refused(fromFile("check.sh", "alias.md"), "invalid_input")).message).toContain("the same file");
  await refused(fromFile("journal.md", "new.md"), "invalid_input");
  box.write("journal.md", box.read("journal.md").repeat(2).replaceAll("-->#", "-->\n#"));
  await refused(publish(first), "conflict");
  expect((await work.show()).revision).toBe(3);
});

test("an audit is of the file that was seen, before and after", async () => {
  const { box, vouch, disk, seen } = await setUp({
    "out.json": '{"rows":[{"id":"a","cites":[{"doc":"file:src/price.js","quote":"export const price = 1;\\n"}]}]}',
  });
  await vouch.call("add_task_note", { body: '[{"id":"a","facts":[["price"]]}]' });
  const plan = {
    requirements: { ref: "note:1", path: "", key: "/id", bundles: "/facts" },
    targets: { path: "/rows", key: "/id", citations: "/cites", document: "/doc", quote: "/quote" },
    sources: [{ ref: "file:src/price.js", text: "" }],
    bindings: [{ fact: "price", ref: "file:src/price.js", path: "" }],
  };
  const input = { ...(await seen("out.json")), audit: { plan } };
  expect(await auditTaskArtifactFile(vouch, disk, input)).toMatchObject({
    outcome: "matches-declared-evidence",
    target: { sha256: input.file_sha256 },
  });
  expect(await box.vouch("work", "1", "artifact-audit", JSON.stringify({ plan }), "--file", "out.json")).toContain(
    "1 of 1 quotation authentic",
  );
  expectRefusal(
    await box.run("work", "1", "artifact-audit", JSON.stringify({ plan }), "--file", "none.json"),
    /does not exist/,
  );
  const meddling = { ...disk, read: (path) => disk.read(path).finally(() => box.write(path, "{}")) };
  await refused(auditTaskArtifactFile(vouch, meddling, input), "conflict");
});
