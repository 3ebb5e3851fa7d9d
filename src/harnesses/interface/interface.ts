// What a harness must tell Vouch, and the helpers that its parts are written with.

import type { Environment } from "../../system/environment/environment.ts";
import type { HookDialect } from "./dialect.ts";
import type { Headless } from "./headless.ts";
import type { PayloadFields } from "./payload-fields.ts";
import type { Setup } from "./setup.ts";

/** A program that runs an agent. Every command loads this to learn who is calling, so it stays small. */
export interface Harness {
  variables: Variables;
}

/** A harness that Vouch has hooks for, can set up, and can start. Each of those parts loads on first use. */
export interface FullHarness extends Harness {
  /** The name of its executable. The name of its process begins with the same. */
  program: string;
  /** Is set if one process can host several sessions, so that a live process says nothing about any of them. */
  sharesProcess?: true;
  /** The programs whose presence also shows that it is installed, such as its editor. */
  otherPrograms?: readonly string[];
  /** Is set if it also runs the hooks and MCP servers in another harness's settings. */
  borrows?: Borrowing;
  /** Is set if a subagent's events name its parent as their session, which may itself be a subagent. */
  namesParentOnly?: true;
  /** Is set if the answer to a prompt event does not reach the agent. */
  ignoresPromptAnswer?: true;
  /** Matches the files, outside any project, in which it keeps the plans that it makes during an inspection. */
  planFiles?: RegExp;
  /** Matches the names of the tags that it puts in a prompt, before the person's own words. */
  preambleTags?: RegExp;
  /** Matches a tag that shows a prompt to be its own notification, wherever in the prompt that is. */
  notificationTag?: RegExp;
  /** Matches the names of the programs that it adds to the agent's shell for editing files. */
  editPrograms?: RegExp;
  offlineSandbox?: OfflineSandbox;
  mcp: McpClient;
  models?: Models;
  loadDialect(): Promise<{ dialect: HookDialect }>;
  loadSetup(): Promise<{ setup: Setup }>;
  loadHeadless(): Promise<{ headless: Headless }>;
}

export interface Borrowing {
  /** The name of the harness whose settings it reads. */
  from: string;
  /** Whether the borrower sent this event. */
  isSender(payload: PayloadFields, env: Environment): boolean;
}

/** The environment variables that a harness sets. */
export interface Variables {
  /** Any one of these shows that the harness started the command. */
  markers: readonly string[];
  /** The first of these that is set holds the session's id. */
  session?: readonly string[];
  /** Is set if that variable holds, in a subagent's shell, an id that no hook is told. */
  hidesSubagents?: true;
  /** The variable with a subagent's id. It holds the session's id when the main agent is calling. */
  thread?: string;
  /** The variable that tells a hook which folder the harness was started in. */
  projectFolder?: string;
}

/** A sandbox without a network, in which a harness may run the agent's commands. */
export interface OfflineSandbox {
  /** What the harness sets for a command that runs there. */
  variables: Readonly<Record<string, string>>;
  /** A sentence on how to let such a command reach a server. */
  hint: string;
}

/** How a harness appears to an MCP server. */
export interface McpClient {
  /** A part of the client name that it sends, in lower case. */
  name: string;
  /** Reads what it puts in a call's `_meta`. `text` gives the value of one key. */
  readMeta?(text: (key: string) => string | undefined): CallMeta;
  /** Is set if it hides variables from a server unless its settings name them. */
  withholdsVariables?: true;
  /** Arguments that it adds to every tool for its own use. */
  addedArguments?: readonly string[];
}

export interface CallMeta {
  /** Whether the keys show that this harness made the call. */
  isOwn: boolean;
  /** The harness's id for the tool call. */
  call: string | undefined;
  session?: string | undefined;
  subagent?: string | undefined;
}

/** What profiles must know in order to reach a model through this harness. */
export interface Models {
  /** Short names that it takes in place of a model's id. */
  aliases?: readonly string[];
  /** The models that have a built-in profile of the same name. */
  profiles?: readonly string[];
  /** The profile for reviews where this harness is installed and nobody has declared a profile. */
  reviewProfile?: string;
  /** What the profile files of other tools call this harness. */
  otherName?: string;
  /** Is set if it always reports what a call cost. */
  reportsCost?: true;
  /** Is set if it cannot be told how much effort to spend. */
  lacksEffort?: true;
}
