// How a command is declared: its operation, its flags and its renderer.

import type { Input, OperationName, Output } from "../../app/operations.ts";
import type { CallControls } from "../../checkout/workspace/workspace.ts";
import type { Declaration } from "../../core/operation/operation.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Stdio } from "../../system/process/stdio.ts";
import type { Rendering, Screen } from "../output/output.ts";

type Field<Name extends OperationName> = keyof Input<Name> & string;

/** A flag whose value must be parsed before it goes into its field. */
export interface ReadFlag<Name = string> {
  field: Name;
  help: string;
  read(value: string): unknown;
}

export interface CommandContext {
  cwd: string | undefined;
  env: Environment;
  stdio: Stdio;
  json: boolean;
}

/** How a command line maps onto one operation. Types, limits and help texts come from the operation's schema. */
export interface Command<Name extends OperationName = OperationName> {
  operation: Name;
  /** Replaces the operation's summary, for a command that covers only part of the operation. */
  summary?: string;
  /** What follows the command's name in its usage line. */
  usage: string;
  example: string;
  /** The fields that positional arguments fill, in order. A list field takes all that remain. */
  args?: Field<Name>[];
  /** Is set for a command whose task comes before its subcommand, as in `work T-7 patch`. */
  taskFirst?: true;
  /** The field that takes the remaining positional arguments as one sentence. */
  tail?: Field<Name>;
  /** The field that takes what follows `--`. */
  rest?: Field<Name>;
  /** The field that takes all positional arguments as one query, in which a leading `-` is no flag. */
  words?: Field<Name>;
  /** Each flag as help shows it, such as "-m, --message TEXT", with its field. TEXT may be @file or -. */
  flags?: Record<string, Field<Name> | ReadFlag<Field<Name>>>;
  /** Flags that stand for fixed values, with their help text. */
  presets?: Record<string, { input: Partial<Input<Name>>; help: string }>;
  fixed?: Partial<Input<Name>>;
  /** Is set where `complete` or a flag reads a file. */
  readsFiles?: true;
  /** Derives more input from what was given. */
  complete?(input: Partial<Input<Name>>): Partial<Input<Name>>;
  /** Makes the controls for a command that can be interrupted, or that reports its progress. */
  controls?(surroundings: CommandContext): Promise<CallControls>;
  render(reply: NoInfer<Output<Name>>, screen: Screen): Rendering;
  /** Returns raw bytes to print instead of the rendering, if the output is not a terminal. */
  bytes?(reply: Output<Name>): Uint8Array | undefined;
  /** If this returns false, the exit status is 1. */
  isYes?(reply: Output<Name>): boolean;
}

/** A command with its operation's types erased, as the parser and help handle it. */
export interface AnyCommand
  extends Pick<Command, "operation" | "summary" | "usage" | "example" | "controls" | "taskFirst" | "readsFiles"> {
  args?: string[];
  rest?: string;
  words?: string;
  tail?: string;
  flags?: Record<string, string | ReadFlag>;
  presets?: Record<string, { input: object; help: string }>;
  fixed?: object;
  complete?(input: object): object;
  render(reply: object, screen: Screen): Rendering;
  bytes?(reply: object): Uint8Array | undefined;
  isYes?(reply: object): boolean;
}

/** A command with the declaration of its operation, from which its flags take their types and help. */
export interface LoadedCommand extends AnyCommand {
  declaration: Declaration;
}

export function command<Name extends OperationName>(declaration: Command<Name>): AnyCommand {
  return declaration as AnyCommand;
}

export function usageOf(name: string, { taskFirst, usage }: AnyCommand): string {
  return `vouch ${taskFirst ? name.replace(" ", " [ID] ") : name} ${usage}`.trimEnd();
}

export interface Invocation {
  args: string[];
  /** The default is the process's own folder. */
  cwd?: string;
  env: Environment;
  /** The default is the process's own streams, which servers, hooks and the demo always use. */
  stdio?: Stdio;
  version: string;
  /** The command that starts this program again. */
  self: string[];
}
