import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadOperations } from "../../src/app/operations.ts";
import { readCommand } from "../../src/cli/parser/read-command.ts";
import { parseInput } from "../../src/core/operation/operation.ts";
import { hintWithToolCalls, withToolCalls } from "../../src/mcp/tool-calls.ts";
import { listTools } from "../../src/mcp/tools.ts";
import { PROJECT_ROOT } from "../support/sandbox.ts";

const operations = await loadOperations();
const offered = Object.keys(operations).filter((name) => !operations[name].needsShell);
const relay = { operations, offered, hasCheckout: true };

/** A value for each expression that a text in the source puts into a command, by its name. Others get a task's id. */
const SAMPLES = [
  [/version|revision|\bto\b/, "1"],
  [/flag$|Flag$|\?|&&/, ""],
  [/space|home/i, "main"],
  [/^shellWord|name$|check$|creator/, "ann"],
  [/^old$/, "report:1"],
  [/^(usual|state|first.expected)$/, "absent"],
];

/** Every text with a command in the code that an MCP call can reach. */
function textsInSource() {
  const files = ["app", "checkout", "core", "ledger"].flatMap((layer) => {
    const folder = join(PROJECT_ROOT, "src", layer);
    return readdirSync(folder, { recursive: true }).flatMap((file) => (file.endsWith(".ts") ? join(folder, file) : []));
  });
  const sample = (_, expression) => SAMPLES.find(([name]) => name.test(expression))?.[1] ?? "T-1";
  const filled = (line) => (/\$\{[^{}]*\}/.test(line) ? filled(line.replace(/\$\{([^{}]*)\}/g, sample)) : line);
  return files
    .flatMap((file) => readFileSync(file, "utf8").split("\n"))
    .filter((line) => /vouch [a-z]/.test(line) && !/^\s*(\/\/|\/?\*)/.test(line))
    .flatMap((line) => filled(line).match(/`(\\.|[^`\\])*`|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g) ?? [])
    .map((literal) => literal.slice(1, -1).replaceAll("\\`", "`").replaceAll("--check NAME", "--check name"))
    .filter((text) => /vouch [a-z]/.test(text));
}

/** Finds each `tool {…}` in a text. Its arguments end at the first brace at which they parse. */
function callsIn(text) {
  return [...text.matchAll(/\b([a-z_]+) (?=\{["}])/g)].map(({ 0: start, 1: tool, index }) => {
    const rest = text.slice(index + start.length);
    for (const { index: end } of rest.matchAll(/\}/g)) {
      try {
        return [tool, JSON.parse(rest.slice(0, end + 1))];
      } catch {}
    }
    throw new Error(`No arguments in: ${text}`);
  });
}

/** What stays of a command: one for the shell alone, the program's name in a sentence, or one whose words are variables. */
async function isRightlyLeft(words) {
  const call = await readCommand(words.split(" "));
  return call
    ? !offered.includes(call.operation)
    : /^(T-1|help|is|to|at|server|commands?|review run|work T-1 T-1)\b/.test(words);
}

test.each(["default", "all"])("with %s tools, every command in a hint becomes a valid call of one", async (tools) => {
  const listed = new Map(listTools(tools, relay).map(({ name, inputSchema }) => [name, inputSchema.properties]));
  const faults = [];
  let calls = 0;
  for (const text of textsInSource()) {
    const hint = await hintWithToolCalls(text, { relay, tools, readCommand });
    for (const [, words] of hint.matchAll(/vouch ((?:review |work T-1 |sync )?[\w-]+)/g))
      if (!(await isRightlyLeft(words))) faults.push([hint, "is still a command"]);
    for (const [tool, args] of callsIn(hint)) {
      calls++;
      if (!Object.keys(args).every((field) => listed.get(tool)?.[field]) || !listed.has(tool))
        faults.push([hint, "is not listed"]);
      const { operation, input } = tool.endsWith("_operation") ? args : { operation: tool, input: args };
      expect(offered, hint).toContain(operation);
      try {
        if (input) parseInput(operations[operation], input);
      } catch ({ message }) {
        faults.push([hint, message]);
      }
    }
  }
  expect(faults).toEqual([]);
  expect(calls).toBeGreaterThan(200);
});

test("a step that no tool can take is marked for the shell, and a user's JSON is left alone", async () => {
  const value = { next: "vouch start T-1" };
  const reply = { next: 'vouch done -m "…"', requirements: [{ next: "vouch run build" }], artifact: { value } };
  expect(await withToolCalls(reply, { relay, tools: "default", readCommand })).toEqual({
    next: 'set_status {"status":"done","handoff_notes":"…"}',
    requirements: [{ next: "In your shell: vouch run build" }],
    artifact: { value },
  });
  const served = { relay: { ...relay, hasCheckout: false }, tools: "default", readCommand };
  expect((await withToolCalls(reply, served)).next).toBe('In your shell: vouch done -m "…"');
  expect((await withToolCalls({ ...reply, requirements: [] }, served)).next).toMatch(/^set_status /);
});

test("no file is read for a command that names one", async () => {
  const path = join(PROJECT_ROOT, "README.md");
  for (const args of [
    ["asset", "put", path],
    ["asset", "put", "a", "--file", path],
    ["definition", "propose", path],
  ])
    expect((await readCommand(args)).input).toBeNull();
  expect((await readCommand(["revise", "note:1", `@${path}`])).input.body).toBe(`@${path}`);
});
