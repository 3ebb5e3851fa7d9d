import { resolve } from "node:path";
import { COMMON_EVENTS, type HookDialect, NATIVE_SHELL } from "../interface/dialect.ts";
import { patchAliases, patchedPaths } from "../interface/patch.ts";
import { fieldsOf, optionalText, requiredText } from "../interface/payload-fields.ts";

// The plugin names the events and their fields. The tools, with their input and results, are OpenCode's own.

const READS = new Map([
  ["read", "Read"],
  ["grep", "Grep"],
  ["glob", "Glob"],
  ["list", "Glob"],
  ["lsp", "LSP"],
  ["webfetch", "WebFetch"],
  ["websearch", "WebSearch"],
]);

/** Its tools that change no file. `invalid` stands in for a call that could not be read. */
const HARMLESS = /^(task|skill|todowrite|question|plan_(enter|exit)|invalid)$/;

const ALIASES = new Map([
  ...READS,
  ["bash", "Bash"],
  ["write", "Write"],
  ["edit", "Edit"],
  ["task", "Agent"],
  ["skill", "Skill"],
  ["todowrite", "TodoWrite"],
]);

const { SubagentStop: _, ...events } = COMMON_EVENTS;

export const dialect: HookDialect = {
  events,
  followsShell: false,
  denial: (reason) => ({ decision: "deny", reason }),
  context: (additionalContext) => ({ additionalContext }),
  vouchTool: /^vouch_([a-z]\w*)$/,
  // Its own tools for resources, such as `read_mcp_resource`, have no server's name.
  withoutServer: (tool) => tool.replace(/^[^_]+_(?!mcp_resource)/, ""),
  aliases: (tool, input) =>
    tool === "apply_patch" ? patchAliases(optionalText(input.patchText)) : [ALIASES.get(tool) ?? []].flat(),

  action(tool, input, cwd) {
    if (tool === "bash") {
      const folder = resolve(cwd, optionalText(input.workdir) ?? "");
      return { type: "shell", line: requiredText(input, "command"), cwd: folder, background: false, ...NATIVE_SHELL };
    }
    if (tool === "write" || tool === "edit")
      return { type: "edit", paths: [optionalText(input.filePath) ?? []].flat() };
    if (tool === "apply_patch") return { type: "edit", paths: patchedPaths(optionalText(input.patchText)) };
    if (HARMLESS.test(tool)) return { type: "other" };
    return READS.has(tool) ? { type: "read" } : undefined;
  },

  result(payload, action) {
    const { output, metadata, error } = fieldsOf(payload.tool_response);
    if (error !== undefined) return { ended: "error" };
    if (action.type !== "shell") return { ended: "ok" };
    const { exit, truncated, outputPath } = fieldsOf(metadata);
    const text = (optionalText(output) ?? "").replace(/^\(no output\)$/, "");
    if (typeof exit !== "number")
      return { ended: /<shell_metadata>\n.*exceeding timeout/.test(text.slice(-1000)) ? "timeout" : "unknown" };
    const file = optionalText(outputPath);
    return { ended: "exit", status: exit, output: file ? { file } : { text, isCut: truncated === true } };
  },
};
