// Generates the reference pages from the declarations. A test compares them, and `npm run references` writes them.

import { loadOperations } from "../src/app/operations.ts";
import { hostedOperations } from "../src/app/server-host.ts";
import { BUILTIN_COMMANDS } from "../src/cli/command-spec/builtin-commands.ts";
import { usageOf } from "../src/cli/command-spec/command-spec.ts";
import { builtinFlags, flagsOf, GLOBAL_FLAGS, trailFlagsOf } from "../src/cli/command-spec/flags.ts";
import { COMMAND_GROUPS, firstWord, loadCommands } from "../src/cli/commands/index.ts";
import { commandSummary } from "../src/cli/help/help.ts";
import { FAMILIES, SETTINGS } from "../src/ledger/context/settings.ts";
import { listTools, schemaOf } from "../src/mcp/tools.ts";

const operations = await loadOperations();
const COMMANDS = await loadCommands();

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head, rows) =>
  rows.length > 0 ? [row(head), `|${"---|".repeat(head.length)}`, ...rows.map(row)].join("\n") : [];
const page = (title, ...blocks) =>
  `${[`# ${title}`, "<!-- Written by `npm run references`. Change the declarations, not this file. -->", blocks].flat(4).join("\n\n")}\n`;

const flagTable = (flags) =>
  table(
    ["Flag", "Meaning"],
    flags.map(({ usage, help }) => [code(usage), help]),
  );

const commandSection = (name, usage, summary, flags, example) => [
  `### ${name}`,
  `${summary}.`,
  `\`\`\`sh\n${usage}\n${example === usage ? "" : `${example}\n`}\`\`\``,
  flagTable(flags),
];

function commands() {
  const groups = Object.entries(COMMAND_GROUPS).map(([group, members]) => [
    `## ${group}`,
    ...[...COMMANDS]
      .filter(([name]) => firstWord(name) in members)
      .map(([name, command]) =>
        commandSection(name, usageOf(name, command), commandSummary(command), flagsOf(command), command.example),
      ),
    ...[...BUILTIN_COMMANDS]
      .filter(([, own]) => own.group === group)
      .map(([name, own]) =>
        commandSection(name, `vouch ${name} ${own.usage ?? ""}`.trim(), own.summary, builtinFlags(own), own.example),
      ),
  ]);
  return page(
    "Commands",
    "Each is given with its form and an example. Without an `[ID]`, a command is about the task that you hold. Text and JSON may be `@file`, or `-` for standard input. Every command takes these flags:",
    flagTable(GLOBAL_FLAGS),
    "Writes also take a [trail](../notes.md):",
    flagTable(trailFlagsOf(COMMANDS.get("done"))),
    ...groups,
  );
}

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join("; or ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return String(schema.type ?? "JSON");
}

function tools() {
  const listed = listTools("default", { operations, offered: [], hasCheckout: true }).map(({ name }) => code(name));
  const sections = Object.entries(operations).map(([name, { summary, effect, needsShell }]) => {
    const { properties = {}, required = [] } = schemaOf(operations[name]);
    const callers = [...COMMANDS].filter(([, { operation }]) => operation === name).map(([known]) => code(known));
    const ways = ["the library", !needsShell && "MCP", name in hostedOperations && "HTTP"].filter(Boolean);
    const fields = Object.entries(properties).map(([field, schema]) => [
      `${code(field)}${required.includes(field) ? " (required)" : ""}`,
      typeOf(schema),
      schema.description ?? "",
    ]);
    return [
      `## ${name}`,
      `${summary}. A ${effect}, offered by ${ways.join(", ")}. Commands: ${callers.join(", ")}.`,
      table(["Field", "Type", "Meaning"], fields),
    ];
  });
  return page(
    "Tools and operations",
    `An operation has one name and one input as an MCP tool, an [HTTP call](../http.md) and a [library call](../scripting.md#the-library). By default \`vouch mcp\` lists ${listed.join(", ")}; the last two reach the rest.`,
    ...sections,
  );
}

function settings() {
  const named = Object.entries(FAMILIES).map(([family, setting]) => [`${family}.NAME`, setting]);
  const rows = [...Object.entries(SETTINGS), ...named].map(([key, { summary, initial, expects }]) => [
    code(key),
    summary,
    expects,
    String(initial ?? "") && code(initial),
  ]);
  return page(
    "Settings",
    "They live in the ledger, where its owner changes them with `vouch config set KEY VALUE`. The project's own file is [`vouch.toml`](../configuration.md).",
    table(["Key", "Meaning", "Values", "Default"], rows),
  );
}

export const REFERENCES = { commands, tools, settings };
