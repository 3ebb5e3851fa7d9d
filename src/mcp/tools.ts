import type { Tool } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import type { Relay } from "../app/mcp-relay.ts";
import type { Input, OperationName } from "../app/operations.ts";
import type { Declaration } from "../core/operation/operation.ts";

export type ToolSet = "default" | "all";

type Schema = Tool["inputSchema"];

/**
 * The operations that have their own tool by default, each with the fields that its listing shows. A tool accepts the
 * other fields too.
 */
const DEFAULT_TOOLS: { [Name in OperationName]?: (keyof Input<Name> & string)[] } = {
  catch_up: ["queue", "cursor"],
  ready_tasks: ["labels", "limit", "cursor"],
  list_tasks: ["status", "holder", "labels", "limit", "cursor"],
  read: ["id", "lines", "full"],
  search: ["q", "limit", "cursor"],
  create_task: ["title", "description", "priority", "after", "parent", "assignee", "checks", "criteria", "definition"],
  claim_next: ["labels"],
  set_status: ["task", "status", "reason", "handoff_notes", "mentions"],
  task_status: ["task"],
  add_task_note: ["body", "task", "kind", "mentions", "note_id", "handled"],
};

/** Every tool takes `cwd`, but only these list it, since their answer depends on the worktree. */
const LISTS_CWD: OperationName[] = ["claim_next", "set_status", "task_status"];

const CWD = { type: "string", description: "The worktree that you work in, if it is not the one that replies name" };

export const DESCRIBE = "describe_operation";
export const CALL = "call_operation";

/** Limits are left out, since harnesses drop or reject some of these keywords, and a refusal states them. */
const OMITTED_KEYWORDS = [
  "$schema",
  "maxLength",
  "minLength",
  "maxItems",
  "minItems",
  "minimum",
  "maximum",
  "pattern",
  "propertyNames",
];

function simplified(node: unknown, areFields = false): unknown {
  if (Array.isArray(node)) return node.map((item) => simplified(item));
  if (typeof node !== "object" || node === null) return node;
  const entries = Object.entries(node).filter(([key]) => areFields || !OMITTED_KEYWORDS.includes(key));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, simplified(value, !areFields && key === "properties")]),
  );
}

const schemas = new WeakMap<z.ZodMiniObject, Schema>();

export function schemaOf({ input }: Declaration): Schema {
  const schema = schemas.get(input()) ?? (z.toJSONSchema(input(), { io: "input", unrepresentable: "any" }) as Schema);
  schemas.set(input(), schema);
  return schema;
}

function toolOf(name: OperationName, operation: Declaration, shown?: readonly string[]): Tool {
  const { summary, effect } = operation;
  const { properties = {}, required } = simplified(schemaOf(operation)) as Schema;
  const fields = Object.entries(properties).filter(([field]) => !shown || shown.includes(field));
  const place = !shown || LISTS_CWD.includes(name) ? [["cwd", CWD]] : [];
  return {
    name,
    description: summary,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries([...place, ...fields]),
      ...(required && { required }),
    },
    annotations: effect === "read" ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: false },
  };
}

const GENERIC_TOOLS: Tool[] = [
  {
    name: DESCRIBE,
    description:
      "List all operations (edits, reviews, messages, sources, task work, contracts), or give one's full input schema",
    inputSchema: {
      type: "object",
      properties: { operation: { type: "string", description: "Leave it out to list them" } },
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: CALL,
    description: `Call any operation that ${DESCRIBE} lists`,
    inputSchema: {
      type: "object",
      properties: {
        operation: { type: "string" },
        input: { type: "object", description: "Its input", additionalProperties: true },
        full: { type: "boolean", description: "Do not shorten long texts in the reply" },
        cwd: CWD,
      },
      required: ["operation"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false },
  },
];

function withoutCwd({ inputSchema, ...tool }: Tool): Tool {
  const { cwd: _, ...properties } = inputSchema.properties ?? {};
  return { ...tool, inputSchema: { ...inputSchema, properties } };
}

export function listTools(which: ToolSet, { operations, offered, hasCheckout }: Relay): Tool[] {
  const own =
    which === "all"
      ? offered.map((name) => toolOf(name, operations[name]))
      : Object.entries(DEFAULT_TOOLS).map(([name, shown]) =>
          toolOf(name as OperationName, operations[name as OperationName], shown),
        );
  return [...own, ...GENERIC_TOOLS].map((tool) => (hasCheckout ? tool : withoutCwd(tool)));
}

/** The tool and arguments for an operation. Some harnesses drop a field that a tool's listing does not show. */
export function toolCallOf(operation: OperationName, input: object, which: ToolSet): [tool: string, args: object] {
  const shown: readonly string[] | undefined = DEFAULT_TOOLS[operation];
  const isListed = which === "all" || (shown && Object.keys(input).every((field) => shown.includes(field)));
  return isListed ? [operation, input] : [CALL, { operation, input }];
}
