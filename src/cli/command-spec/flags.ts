import * as z from "zod/mini";
import type { BuiltinCommand } from "./builtin-commands.ts";
import type { AnyCommand, LoadedCommand, ReadFlag } from "./command-spec.ts";
import { TRAIL_FLAGS } from "./trail-flags.ts";

export interface Flag {
  /** The flag as help shows it: "-m, --message TEXT". */
  usage: string;
  spellings: string[];
  /** The placeholder of its value. A switch has none. */
  value: string | undefined;
  help: string;
  field?: string;
  preset?: object;
  read?: ReadFlag["read"];
}

function flag(usage: string, help: string, target: Pick<Flag, "field" | "preset" | "read"> = {}): Flag {
  const words = usage.replaceAll(", ", " ").split(" ");
  return {
    usage,
    help,
    spellings: words.filter((word) => word.startsWith("-")),
    value: words.find((word) => !word.startsWith("-")),
    ...target,
  };
}

export const GLOBAL_FLAGS = [
  flag("--json", "Print one JSON object"),
  flag("--as NAME", "Act as the agent of this name (or set VOUCH_ACTOR)"),
  flag("--agent HARNESS", "Name the calling harness"),
  flag("--session ID", "Name the calling session"),
  flag("-h, --help", "Explain a command"),
  flag("--version", "Print the version"),
];

export interface FieldShape {
  isList: boolean;
  isNumber: boolean;
  isSwitch: boolean;
  description: string;
}

export function shapeOf({ declaration }: LoadedCommand, field: string): FieldShape {
  const schema = (declaration.input().shape as Record<string, z.ZodMiniType>)[field] as z.ZodMiniType;
  const inner = schema instanceof z.ZodMiniOptional ? (schema.def.innerType as z.ZodMiniType) : schema;
  return {
    isList: (inner.def.type === "union" ? (inner as z.ZodMiniUnion).def.options : [inner]).some(
      (option) => option._zod.def.type === "array",
    ),
    isSwitch: inner.def.type === "boolean",
    isNumber: inner.def.type === "number",
    description: z.globalRegistry.get(schema)?.description ?? "",
  };
}

function fieldFlags(command: LoadedCommand, flags: AnyCommand["flags"] = {}): Flag[] {
  return Object.entries(flags).map(([usage, field]) =>
    typeof field === "string"
      ? flag(usage, shapeOf(command, field).description, { field })
      : flag(usage, field.help, field),
  );
}

export function trailFlagsOf(command: LoadedCommand): Flag[] {
  return "trail" in command.declaration.input().shape ? fieldFlags(command, TRAIL_FLAGS) : [];
}

/** Lists a command's own flags, without those of the trail. */
export function flagsOf(command: LoadedCommand): Flag[] {
  return [
    ...fieldFlags(command, command.flags),
    ...Object.entries(command.presets ?? {}).map(([usage, { input, help }]) => flag(usage, help, { preset: input })),
  ];
}

export function builtinFlags(command: BuiltinCommand | undefined): Flag[] {
  return Object.entries(command?.flags ?? {}).map(([usage, help]) => flag(usage, help));
}

/** The spelling that messages use. */
export const longName = ({ spellings }: Flag): string => spellings.find((spelling) => spelling.startsWith("--")) ?? "";
