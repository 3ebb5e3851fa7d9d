import type { Environment } from "../checkout/git.ts";
import { systemCode, toVouchError } from "../core/errors.ts";
import type { Notice, Reply } from "../core/operation.ts";
import { openVouch } from "../vouch.ts";
import type { AnyCommand } from "./command.ts";
import { help } from "./help.ts";
import { inputOf } from "./input.ts";
import { type CommandLine, parseCommandLine } from "./parse.ts";
import { folded } from "./render/fold.ts";
import { withinReplyLimit } from "./render/layout.ts";
import {
  harmless,
  harmlessCopy,
  isTerminal,
  jsonLine,
  type Paint,
  painterFor,
  print,
  STDERR,
  STDOUT,
  terminalWidth,
} from "./terminal.ts";

export interface Invocation {
  args: string[];
  env: Environment;
  version: string;
  /** The command that starts this program again. */
  self: string[];
  /** What `-` and `@file` have given. A pipe can be read once, and the command may start over in a larger bundle. */
  texts: Map<string | 0, string>;
}

const [YES, NO, REFUSED] = [0, 1, 2];

/** Runs one command line and returns its exit status; or, from a bundle that lacks a part, says so before it has done anything. */
export async function main(invocation: Invocation): Promise<number | "needs-full-bundle"> {
  const { args, env } = invocation;
  // Looked for by hand, so that a command line which does not parse is refused in JSON too.
  const json = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");
  try {
    return await dispatch(parseCommandLine(args), invocation, json);
  } catch (thrown) {
    const error = toVouchError(thrown);
    if (systemCode(error.cause) === "NEEDS_FULL_BUNDLE") return "needs-full-bundle";
    const paint = painterFor(STDERR, env);
    if (json && error.code !== "output_failed") print(STDOUT, jsonLine({ error }));
    else
      print(
        STDERR,
        `${paint("red", "error:")} ${harmless(error.message)}\n${paint("cyan", "hint:")} ${harmless(error.hint)}\n`,
      );
    if (env.VOUCH_DEBUG) console.error(error);
    // A harness would take 2 from its hook as a denial of every tool.
    return args[0] === "hook" ? NO : REFUSED;
  }
}

async function dispatch(line: CommandLine, invocation: Invocation, json: boolean): ReturnType<typeof main> {
  const { args, env, version } = invocation;
  const say = (key: string, text: string) => {
    print(STDOUT, json ? jsonLine({ [key]: text }) : `${text}\n`);
    return YES;
  };
  const explain = (topic: string | undefined) => say("help", (json ? help(topic) : fitted(help(topic))).join("\n"));
  if (line.global("--version") !== undefined) return say("version", version);
  if (line.global("--help") !== undefined) return explain(helpTopic(line, args));
  const options = { env, as: line.global("--as"), agent: line.global("--agent"), session: line.global("--session") };
  if (line.name !== undefined && line.name !== "help" && !line.command)
    return (await import("./own-commands.ts")).runOwnCommand(line, options, invocation, json);
  if (!line.command) return explain(line.positionals.join(" ") || undefined);

  const { command } = line;
  const input = inputOf(line, command, invocation.texts);
  const vouch = openVouch(options);
  try {
    const reply = await vouch.call(command.operation, input, await command.controls?.({ env, json }));
    const bytes = command.bytes?.(reply);
    if (json) print(STDOUT, jsonLine(reply));
    else if (bytes && !isTerminal(STDOUT)) {
      print(STDOUT, bytes);
      for (const notice of noticeLines(harmlessCopy(reply.notices), painterFor(STDERR, env)))
        print(STDERR, `${notice}\n`);
    } else
      print(
        STDOUT,
        asText(command, reply, (input.full ?? input.limit ?? input.cursor ?? input.lines) !== undefined, env),
      );
    return command.isYes?.(reply) === false ? NO : YES;
  } finally {
    await vouch.close();
  }
}

/** `space --help` explains the family, and `space join --help` that one command. */
function helpTopic({ name }: CommandLine, args: readonly string[]): string | undefined {
  const [family, member] = name?.split(" ") ?? [];
  return member !== undefined && args.includes(member) ? name : family;
}

/** `full` is for a reply whose size the user chose, which is not cut again. */
function asText(command: AnyCommand, raw: Reply<object>, full: boolean, env: Environment): string {
  const paint = painterFor(STDOUT, env);
  const reply = harmlessCopy(raw);
  const { lines, more, next } = command.render(reply, { paint, full });
  const ending = [
    ...(more ? [paint("dim", more)] : []),
    ...noticeLines(reply.notices, paint),
    ...(next ? [`${paint("cyan", "Next:")} ${next}`] : []),
  ];
  return `${fitted([...(full ? lines : withinReplyLimit(lines, ending)), ...ending]).join("\n")}\n`;
}

function fitted(lines: string[]): string[] {
  const width = terminalWidth();
  return width ? lines.flatMap((line) => folded(line, width)) : lines;
}

function noticeLines(notices: readonly Notice[], paint: Paint): string[] {
  return notices.map(
    ({ message, next }) => `${paint("yellow", "!")} ${message}${next ? paint("dim", `  → ${next}`) : ""}`,
  );
}
