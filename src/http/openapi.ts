import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { hostedOperations } from "../app/server-host.ts";
import type { Declaration, Reply, ResultOf } from "../core/operation/operation.ts";
import { API } from "../core/operation/protocol.ts";
import { type Loaded, loadAll } from "../util/lazy/lazy.ts";

// The OpenAPI document, made from the operations' declarations.

const schema = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const parameter = (name: string) => ({ $ref: `#/components/parameters/${name}` });
const json = (content: object) => ({ "application/json": { schema: content } });
const text = { type: "string" };
const texts = (...names: string[]) => Object.fromEntries(names.map((name) => [name, text]));

const responses = (description: string, content?: object) => ({
  200: { description, content },
  default: { description: "A refusal", content: json(schema("Refusal")) },
});

const COMPONENTS = {
  securitySchemes: { token: { type: "http", scheme: "bearer", description: "From `vouch token create`" } },
  parameters: {
    key: {
      name: "Idempotency-Key",
      in: "header",
      description: "For a day, a repeat with the same token and key gets the first reply and writes nothing",
      schema: { type: "string", minLength: 1, maxLength: 200 },
    },
    ledger: {
      name: "Vouch-Ledger",
      in: "header",
      description: "Refuse unless `whoami` gives this ledger",
      schema: text,
    },
    rehearse: {
      name: "rehearse",
      in: "query",
      description: "Answer, and roll the write back",
      schema: { type: "boolean" },
    },
  },
  schemas: {
    Refusal: {
      type: "object",
      required: ["error"],
      properties: {
        error: { type: "object", required: ["code", "message", "hint"], properties: texts("code", "message", "hint") },
      },
    },
  },
};

const number = (name: string, where: string, description: string) => ({
  name,
  in: where,
  description,
  required: where === "path",
  schema: { type: "integer", minimum: 0 },
});

const OTHER_PATHS = {
  [`${API}/events`]: {
    get: {
      operationId: "stream_events",
      summary: "Follow the events that `list_events` gives, as server-sent events",
      parameters: [
        number("after", "query", "Begin after this event, or with 0 at the first (default: now)"),
        number("Last-Event-ID", "header", "The same, and it takes precedence"),
      ],
      responses: responses("The stream", { "text/event-stream": { schema: text } }),
    },
  },
  [`${API}/assets/{id}`]: {
    get: {
      operationId: "download_asset",
      summary: "Download an asset",
      parameters: [number("id", "path", "5 for asset:5"), number("version", "query", "Default: the newest")],
      responses: responses("Its bytes", { "application/octet-stream": {} }),
    },
  },
  "/healthz": {
    get: { operationId: "health", summary: "Whether the process lives", security: [], responses: responses("It does") },
  },
  "/readyz": {
    get: {
      operationId: "readiness",
      summary: "Whether it can use its ledger",
      security: [],
      responses: responses("It can"),
    },
  },
  "/metrics": {
    get: { operationId: "metrics", summary: "Prometheus metrics", responses: responses("Them", { "text/plain": {} }) },
  },
};

type Hosted = Loaded<typeof hostedOperations>;

/** The build turns this type into `reply-schemas.json`. */
export type Replies = { [Name in keyof Hosted]: Reply<ResultOf<Hosted[Name]>> };

export async function openApiDocument(version: string, distFolder: string): Promise<object> {
  const replies = JSON.parse(await readFile(join(distFolder, "reply-schemas.json"), "utf8")) as object;
  const inputs: Record<string, object> = {};
  const paths = Object.entries<Declaration>(await loadAll(hostedOperations)).map(
    ([name, { summary, effect, input }]) => {
      const { $schema: _, ...own } = z.toJSONSchema(input(), { io: "input", unrepresentable: "any" });
      // A schema's references to its own parts must be relative to the whole document.
      inputs[name] = JSON.parse(JSON.stringify(own).replaceAll('"$ref":"#', `"$ref":"${schema(name).$ref}`));
      const post = {
        operationId: name,
        summary,
        tags: [effect],
        parameters: (effect === "write" ? ["key", "rehearse", "ledger"] : ["ledger"]).map(parameter),
        requestBody: { required: true, content: json(schema(name)) },
        responses: responses("The result", json(schema(`${name}_reply`))),
      };
      return [`${API}/operations/${name}`, { post }];
    },
  );
  return {
    openapi: "3.1.0",
    info: { title: "Vouch", version },
    security: [{ token: [] }],
    paths: { ...Object.fromEntries(paths), ...OTHER_PATHS },
    components: { ...COMPONENTS, schemas: { ...COMPONENTS.schemas, ...replies, ...inputs } },
  };
}
