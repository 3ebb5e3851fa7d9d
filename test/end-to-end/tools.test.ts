import { expect, test } from "vitest";
import { eventOf } from "../../src/hooks/read-event.ts";
import { DIALECTS } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";
import { drive } from "./drive.ts";

/** Codex joins a tool's name to that of its namespace, unless that is the default one. */
const namesIn = (tools, prefix = "") =>
  tools.flatMap((tool) => {
    const members = tool.functionDeclarations ?? tool.tools;
    if (members) return namesIn(members, tool.type === "namespace" && tool.name !== "functions" ? tool.name : "");
    return [tool.name ?? tool.function?.name ?? []].flat().map((name) => prefix + name);
  });

/** The tools that no hook is asked about. Codex's `exec` runs a script whose own calls are. */
const UNHOOKED = { claude: ["DeferredToolPlaceholder"], codex: ["exec"], gemini: [], opencode: [] };

test.concurrent.each(Object.entries(UNHOOKED))(
  "an inspection denies none of the tools of %s for want of knowing it",
  async (harness, unhooked) => {
    const { turns } = await drive(harness, sandbox(), "Hello.", [{ text: "Hello." }]);
    const { tools = [], input = [] } = turns[0].body;
    const dialect = DIALECTS[harness];
    const before = Object.keys(dialect.events).find((event) => dialect.events[event] === "before");
    const actionOf = (tool_name) => {
      const tool_input = /^(bash|powershell|run_shell_command)$/i.test(tool_name) ? { command: "ls" } : {};
      return eventOf(dialect, before, { tool_name, tool_input }, "/").call.action.type;
    };
    const names = namesIn([...tools, ...input.filter((item) => item.tools)]);
    expect(names.length).toBeGreaterThan(3);
    expect(names.filter((name) => actionOf(name) === "unknown")).toEqual(unhooked);
  },
);
