// Offers operations as MCP tools.

import { type CallToolResult, CLIENT_INFO_META_KEY, type Implementation, Server } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import { type McpMetadata, type Relay, requireOffered } from "../app/mcp-relay.ts";
import { toVouchError } from "../core/errors/errors.ts";
import { line, name } from "../core/input/input-fields.ts";
import { parseInput } from "../core/operation/operation.ts";
import type { Json } from "../util/json/json.ts";
import { readMetadata, withoutAddedArguments } from "./metadata.ts";
import { withLists } from "./single-items.ts";
import { hintWithToolCalls, type Toolbox, withToolCalls } from "./tool-calls.ts";
import { refusalOf, resultOf, withLongTextsCut } from "./tool-result.ts";
import { CALL, DESCRIBE, listTools, schemaOf } from "./tools.ts";

const INSTRUCTIONS = [
  'Vouch keeps this project\'s tasks, and binds each "done" to evidence.',
  "Start with catch_up. Take a task with claim_next, or set_status doing.",
  "Run its checks in your shell with `vouch run`: no tool runs one or takes a result.",
  "task_status says what is missing. Hand off with set_status done and handoff_notes.",
  "A reply's `next` and `more` name a tool and its arguments.",
].join(" ");

const WITH_CHECKOUT = "Replies name the worktree that they judged.";

const WITHOUT_CHECKOUT =
  "This server sees none of your files, so hand off work that has checks with `vouch done` in your shell.";

/** Harnesses give up on a tool call after about a minute. */
const LISTEN_DEFAULTS = { once: true, timeout: "50" };

export interface ServerOptions extends Toolbox {
  relay: Relay;
  version: string;
}

export function mcpServer(options: ServerOptions): Server {
  const { relay, version, tools } = options;
  const instructions = `${INSTRUCTIONS} ${relay.hasCheckout ? WITH_CHECKOUT : WITHOUT_CHECKOUT}`;
  const server = new Server({ name: "vouch", version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(tools, relay) }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } = mcpReq.envelope ?? {};
    const client = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    const metadata = { ...readMetadata(mcpReq._meta ?? {}, client?.name), signal: mcpReq.signal };
    const { name, arguments: given = {} } = params;
    return callTool(options, name, given, metadata).catch(async (thrown: unknown) => {
      const error = toVouchError(thrown).toJSON();
      const forbidden = error.code === "not_allowed" ? String(name === CALL ? given.operation : name) : undefined;
      return refusalOf({ ...error, hint: await hintWithToolCalls(error.hint, options, forbidden) });
    });
  });
  return server;
}

const inputSchema = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => {
  const schema = z.strictObject(shape);
  return { input: () => schema };
};

const [CWD_INPUT, DESCRIBE_INPUT, CALL_INPUT] = [
  inputSchema({ cwd: z.optional(line()) }),
  inputSchema({ operation: z.optional(name()) }),
  inputSchema({
    operation: name(),
    input: z.optional(z.record(z.string(), z.unknown())),
    full: z.optional(z.boolean()),
  }),
];

async function callTool(
  options: ServerOptions,
  tool: string,
  given: Record<string, unknown>,
  metadata: McpMetadata,
): Promise<CallToolResult> {
  const { relay } = options;
  const { cwd, ...args } = withoutAddedArguments(given);
  if (tool === DESCRIBE) return resultOf(describe(relay, parseInput(DESCRIBE_INPUT, args).operation));
  const {
    operation,
    input = {},
    full,
  } = tool === CALL ? parseInput(CALL_INPUT, args) : { operation: tool, input: args, full: false };
  const { cwd: inner, ...fields } = input;
  const place = parseInput(CWD_INPUT, { cwd: inner ?? cwd });
  const defaults =
    operation === "listen" ? LISTEN_DEFAULTS : operation === "set_contract" && place.cwd ? { cwd: "." } : {};
  const schema = schemaOf(relay.operations[requireOffered(operation, relay)]) as z.core.JSONSchema.JSONSchema;
  const asked = withLists({ ...defaults, ...fields } as Json, schema);
  const reply = await withToolCalls(await relay.call(operation, asked, { ...metadata, ...place }), options);
  return resultOf(full || fields.full === true || fields.lines !== undefined ? reply : withLongTextsCut(reply));
}

function describe(relay: Relay, asked: string | undefined): object {
  const { operations, offered } = relay;
  if (asked === undefined)
    return {
      operations: Object.fromEntries(offered.map((name) => [name, operations[name].summary.split(". ")[0]])),
    };
  const operation = requireOffered(asked, relay);
  const { summary, effect } = operations[operation];
  return { operation, summary, read_only: effect === "read", input_schema: schemaOf(operations[operation]) };
}
