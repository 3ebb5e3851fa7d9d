import { describe, expect, test } from "vitest";
import { decodeChunks, decodeText, textOf } from "../../src/core/input/decode.ts";
import { team } from "../support/team.ts";

const hex = (bytes) => Buffer.from(bytes, "hex");
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const cutAt = (bytes, at) => [bytes.subarray(0, at), bytes.subarray(at, at + 1), bytes.subarray(at + 1)];

const STRAY = join("café\r\nnaïve\r\n", hex("92"), " done\n");

test.each([
  ["UTF-8", Buffer.from("é\r\n\r😀\r\r\n")],
  ["UTF-8 with a mark", Buffer.from("\ufeffé\r\n\r😀\r\r\n")],
  ["UTF-16", Buffer.from("\ufeffé\r\n\r😀\r\r\n", "utf16le")],
  ["big-endian UTF-16", Buffer.from("\ufeffé\r\n\r😀\r\r\n", "utf16le").swap16()],
])("%s reads the same whole and in chunks, wherever they are cut", (_, bytes) => {
  expect(textOf(bytes)).toBe("é\n\n😀\n\n");
  for (let at = 3; at < bytes.length; at++)
    expect([...decodeChunks(() => cutAt(bytes, at), { name: "It" })].join("")).toBe("é\n\n😀\n\n");
});

test("a byte-order mark wins over the encoding that is named", () => {
  expect(decodeText(Buffer.from("\ufeffcafé"), { name: "It", encoding: "windows-1251" })).toBe("café");
});

test("a refusal names the line of the stray byte, also of one that ends the text", () => {
  for (let at = 3; at < STRAY.length; at++)
    expect(() => [...decodeChunks(() => cutAt(STRAY, at), { name: "It" })]).toThrow(
      "It is not UTF-8 text: line 3 does",
    );
  expect(() => decodeText(join("a\nb", hex("c3")), { name: "It" })).toThrow("line 2 does not decode");
  expect(textOf(STRAY)).toBeNull();
});

test.each([
  [join("a", hex("e9"), "\nb\nc\nd", hex("e9"), "\n"), "not UTF-8 text: line 1 "],
  [join("a\rb\r\ufffd is valid\r", hex("ff")), "not UTF-8 text: line 4 "],
  [join(Buffer.from("\ufeffa\r\nb\n", "utf16le"), hex("00dc")), "not UTF-16LE text: line 3 "],
  [Buffer.from("plain", "utf16le"), "UTF-16 without a byte-order mark"],
  [Buffer.from("plain", "utf16le").swap16(), "UTF-16 without a byte-order mark"],
])("%o is refused as %s", (bytes, cause) => {
  expect(() => decodeText(bytes, { name: "It" })).toThrow(cause);
});

test("a source that does not decode cannot be quoted, and its earlier citation says why", async () => {
  const { box, dev } = team();
  box.write("menu.txt", "café au lait");
  await dev.add("Menu");
  await dev.start("T-1");
  await box.vouch("work", "T-1", "patch", "0", '{"a":1}');
  const cite = (revision) =>
    box.json("work", "T-1", "cite", revision, '{"field":"a","ref":"file:menu.txt","quote":"lait"}');
  expect((await cite("1")).error).toBeUndefined();
  box.write("menu.txt", Buffer.from("café au lait", "latin1"));
  const cause = "file:menu.txt is not text in UTF-8 or UTF-16";
  expect((await cite("2")).error.message).toContain(cause);
  expect((await box.run("work", "T-1", "check")).stdout).toContain(cause);
});

test("an @file with one stray byte is refused, and nothing is stored", async () => {
  const { box, dev } = team();
  box.write("note.txt", STRAY);
  await dev.add("Round");
  const { status, stderr } = await box.run("note", "--task", "T-1", "@note.txt");
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/note\.txt is not UTF-8 text: line 3.*Save it as UTF-8/s),
  ]);
  expect(await box.vouch("show", "T-1")).not.toContain("caf");
});

test("an asset that does not decode keeps its bytes, and says why it is not shown", async () => {
  const { box } = team();
  box.write("old.txt", STRAY);
  box.built.vouch("asset", "put", "old.txt");
  expect(await box.vouch("show", "asset:old.txt")).toContain(`Not text in UTF-8 or UTF-16: ${STRAY.length} bytes`);
});

describe.each([
  ["windows-1252", "436166e99273208035", "Café’s €5"],
  ["CP1251", "cef2f7b8f2", "Отчёт"],
  ["shift_jis", "93fa967b8cea955c", "日本語表"],
])("tasks in %s", (encoding, bytes, title) => {
  test.each([
    ["tasks.csv", "tasks.csv", join("id;title\r\n1;", hex(bytes), "\r\n")],
    ["issues.json", "issues.json", join('[\n{"number":1,"state":"OPEN","title":"', hex(bytes), '"}]')],
    ["issues.jsonl", "issues.jsonl", join('\n{"id":"a-1","status":"open","title":"', hex(bytes), '"}\n')],
    ["backlog", "backlog/tasks/task-1.md", join("---\ntitle: ", hex(bytes), "\nid: task-1\nstatus: To Do\n---\n")],
  ])("are refused from %s until the encoding is named", async (given, path, content) => {
    const { box, dev } = team();
    box.write(path, content);
    const { error } = await box.json("import", given);
    expect(error.message).toMatch(/is not UTF-8 text: line 2 does not decode/);
    expect(error.hint).toContain("--encoding");
    expect(await box.json("import", given, "--encoding", encoding)).toMatchObject({ imported: 1 });
    expect(await dev.show("T-1")).toMatchObject({ title });
  });
});

test("an encoding that does not exist is refused, with some that do", async () => {
  const { box } = team();
  box.write("tasks.csv", "title\nRound\n");
  expect((await box.json("import", "tasks.csv", "--encoding", "ansi")).error).toMatchObject({
    message: 'There is no encoding "ansi".',
    hint: expect.stringContaining("windows-1252"),
  });
});

test("a stray byte in a project's own settings does not stop the search for its checks", async () => {
  const { box } = team({ Makefile: join("# Ren", hex("e9"), "\ntest:\n\ttrue\n") });
  await box.vouch("init");
  expect(box.read("vouch.toml")).toContain("make test");
});
