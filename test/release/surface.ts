import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import * as z from "zod/mini";
import { loadOperations } from "../../src/app/operations.ts";
import { hostedOperations } from "../../src/app/server-host.ts";
import { projectSchema } from "../../src/checkout/project/project.ts";
import { BUILTIN_COMMANDS } from "../../src/cli/command-spec/builtin-commands.ts";
import { builtinFlags, flagsOf, GLOBAL_FLAGS, trailFlagsOf } from "../../src/cli/command-spec/flags.ts";
import { loadCommands } from "../../src/cli/commands/index.ts";
import { NOTICE_CODES } from "../../src/core/errors/notices.ts";
import { openApiDocument } from "../../src/http/openapi.ts";
import { routes } from "../../src/http/routes.ts";
import { FAMILIES, SETTINGS } from "../../src/ledger/context/settings.ts";
import { SEARCH_VALUES } from "../../src/ledger/search/states.ts";
import { listTools } from "../../src/mcp/tools.ts";
import { loadAll } from "../../src/util/lazy/lazy.ts";
import { PROJECT_ROOT } from "../support/sandbox.ts";
import { declared } from "./reply-fields.ts";

const operations = await loadOperations();
const COMMANDS = await loadCommands();
const hosted = await loadAll(hostedOperations);
const openApi = await openApiDocument("", join(PROJECT_ROOT, "dist"));

const action = load(readFileSync(join(PROJECT_ROOT, "action.yml"), "utf8"));

const spellings = (flags) => flags.flatMap((flag) => flag.spellings.map((one) => `${one}${flag.value ? "=" : ""}`));

/** Each field's path, with `?` where it may be left out; and each value that it has a name for. */
function fieldsIn(schema, path = "") {
  const { properties = {}, required = [], items, additionalProperties: values, enum: named = [] } = schema;
  const within = (inner, field) => fieldsIn(inner, path ? `${path}.${field}` : field);
  return [
    ...named.map((value) => `${path}=${value}`),
    ...[items ?? [], schema.anyOf ?? [], schema.oneOf ?? []].flat().flatMap((inner) => fieldsIn(inner, path)),
    ...(typeof values === "object" ? within(values, "*") : []),
    ...Object.entries(properties).flatMap(([field, inner]) => {
      const own = path ? `${path}.${field}` : field;
      return [own, ...(required.includes(field) ? [] : [`${own}?`]), ...within(inner, field)];
    }),
  ];
}

const inputOf = (schema) => fieldsIn(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));

/** The router's own, with one for each operation that a server offers. No request is made, so its parts can be idle. */
function servedRoutes() {
  const idle = () => {};
  const router = routes({
    ledger: "",
    distFolder: join(PROJECT_ROOT, "dist"),
    rate: 1,
    clock: Date.now,
    telemetry: { observe: idle },
    mcp: { answer: idle },
  });
  return [
    ...router.routes
      .map(({ method, path }) => `${method.toLowerCase()}=${path}`)
      .filter((route) => !route.endsWith("*")),
    ...Object.keys(openApi.paths).flatMap((path) => (path.includes("/operations/") ? `post=${path}` : [])),
  ];
}

/** For names that no table declares. */
function inSource(pattern) {
  const source = join(PROJECT_ROOT, "src");
  return readdirSync(source, { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => readFileSync(join(source, path), "utf8").match(pattern) ?? []);
}

/** All that a program may rely on: each subject, with its members. */
export function surface() {
  const { exports, replies, options, errorCodes } = declared();
  const offered = Object.keys(operations).filter((name) => !operations[name].needsShell);
  const tools = (which) => listTools(which, { operations, offered, hasCheckout: true }).map(({ name }) => name);
  const subjects = [
    ["every command", spellings(GLOBAL_FLAGS)],
    ...[...COMMANDS].map(([name, command]) => [
      `command ${name}`,
      [
        `calls=${command.operation}`,
        ...(command.args ?? []).map((field, index) => `${index + 1}=${field}`),
        ...spellings([...flagsOf(command), ...trailFlagsOf(command)]),
      ],
    ]),
    ...[...BUILTIN_COMMANDS].map(([name, own]) => [`command ${name}`, spellings(builtinFlags(own))]),
    ...Object.entries({ ...hosted, ...operations }).map(([name, { input }]) => [`input ${name}`, inputOf(input())]),
    ...replies.map(([name, fields]) => [`reply ${name}`, fields]),
    ["default tools", tools("default")],
    ["all tools", tools("all")],
    ["routes", servedRoutes()],
    ...Object.entries(SEARCH_VALUES).map(([qualifier, values]) => [`search ${qualifier}`, values]),
    ["environment", inSource(/\bVOUCH_[A-Z_]+/g)],
    ["notice codes", NOTICE_CODES],
    ["exports", exports],
    ...options.map(([name, fields]) => [`type ${name}`, fields]),
    ["error codes", errorCodes],
    ["settings", [...Object.keys(SETTINGS), ...Object.keys(FAMILIES).map((family) => `${family}.*`)]],
    ["action inputs", Object.keys(action.inputs)],
    ["action outputs", Object.keys(action.outputs)],
    ["input vouch.toml", inputOf(projectSchema())],
  ];
  return new Map(subjects.map(([subject, members]) => [subject, [...new Set(members)].sort()]));
}

export const listingOf = (subjects) =>
  [...subjects].map(([subject, members]) => `${[`${subject}:`, ...members].join(" ")}\n`).join("");

export const subjectsIn = (listing) =>
  new Map(
    [...listing.matchAll(/^(.*?):(.*)$/gm)].map(([, subject, members]) => [subject, members.split(" ").slice(1)]),
  );

/** What was there and no longer is; and fields that an old input lacks and a new one must have. */
export function breaks(before, now) {
  return [...before].flatMap(([subject, old]) => {
    const members = now.get(subject);
    if (!members) return [`${subject} is gone`];
    const isDemanded = (field) =>
      /^[^=?]+$/.test(field) &&
      !old.includes(field) &&
      !members.includes(`${field}?`) &&
      (!field.includes(".") || old.includes(field.replace(/\.[^.]+$/, "")));
    return [
      ...old.filter((member) => !members.includes(member)).map((member) => `${subject} has lost ${member}`),
      ...(subject.startsWith("input ") ? members.filter(isDemanded) : []).map((field) => `${subject} demands ${field}`),
    ];
  });
}
