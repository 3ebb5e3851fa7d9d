// The command line: it parses arguments, calls one operation, and prints the reply.

import { openVouch } from "../app/app.ts";
import { toVouchError } from "../core/errors/errors.ts";
import type { Notice } from "../core/errors/notices.ts";
import type { Reply } from "../core/operation/operation.ts";
import { processStdio, STDERR, STDOUT, type Stdio, terminalWidth } from "../system/process/stdio.ts";
import { escapeControls, escapedCopy, jsonLine } from "../util/text/escape.ts";
import type { AnyCommand, CommandContext, Invocation } from "./command-spec/command-spec.ts";
import { type Paint, painterFor } from "./output/colours.ts";
import { withinReplyLimit } from "./output/output.ts";
import { wrapLine } from "./output/wrap.ts";
import { inputOf } from "./parser/operation-input.ts";
import { type CommandLine, parseCommandLine } from "./parser/parser.ts";

const [YES, NO, REFUSED] = [0, 1, 2];

/** Runs one command line and returns its exit status. */
export async function main(invocation: Invocation): Promise<number> {
  const { args, cwd, env, stdio = processStdio } = invocation;
  // `--json` is found before parsing, so that a command line which does not parse is refused in JSON too.
  const json = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");
  try {
    return await dispatch(await parseCommandLine(args), invocation, { cwd, env, stdio, json });
  } catch (thrown) {
    const error = (await import("../system/environment/secrets.ts")).secretMask(env).maskRefusal(toVouchError(thrown));
    const paint = painterFor(STDERR, env, stdio);
    if (json && error.code !== "output_failed") stdio.print(STDOUT, jsonLine({ error }));
    else
      stdio.print(
        STDERR,
        `${paint("red", "error:")} ${escapeControls(error.message)}\n${paint("cyan", "hint:")} ${escapeControls(error.hint)}\n`,
      );
    if (env.VOUCH_DEBUG) console.error(error);
    // A harness would take exit status 2 from its hook as a denial of every tool.
    return args[0] === "hook" ? NO : REFUSED;
  }
}

async function dispatch(line: CommandLine, invocation: Invocation, context: CommandContext): Promise<number> {
  const { args, version } = invocation;
  const { cwd, env, stdio, json } = context;
  const say = (key: string, text: string) => {
    stdio.print(STDOUT, json ? jsonLine({ [key]: text }) : `${text}\n`);
    return YES;
  };
  const explain = async (topic: string | undefined) => {
    const lines = await (await import("./help/help.ts")).help(topic);
    return say("help", (json ? lines : wrapToTerminal(lines, stdio)).join("\n"));
  };
  if (line.global("--version") !== undefined) return say("version", version);
  if (line.global("--help") !== undefined) return explain(helpTopic(line, args));
  const options = {
    cwd,
    env,
    as: line.global("--as"),
    agent: line.global("--agent"),
    session: line.global("--session"),
  };
  if (line.name !== undefined && line.name !== "help" && !line.command)
    return (await import("./builtins/builtins.ts")).runBuiltin(line, options, invocation, json);
  if (!line.command) return explain(line.positionals.join(" ") || undefined);

  const { command } = line;
  const input = await inputOf(line, command, context);
  const vouch = openVouch(options);
  try {
    const reply = await vouch.call(command.operation, input, await command.controls?.(context));
    const bytes = command.bytes?.(reply);
    if (json) stdio.print(STDOUT, jsonLine(reply));
    else if (bytes && !stdio.isTerminal(STDOUT)) {
      stdio.print(STDOUT, bytes);
      for (const notice of noticeLines(escapedCopy(reply.notices), painterFor(STDERR, env, stdio)))
        stdio.print(STDERR, `${notice}\n`);
    } else
      stdio.print(
        STDOUT,
        asText(command, reply, (input.full ?? input.limit ?? input.cursor ?? input.lines) !== undefined, context),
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

/** `full` says that the user chose the reply's size, so it is not cut again. */
function asText(command: AnyCommand, raw: Reply<object>, full: boolean, { cwd, env, stdio }: CommandContext): string {
  const paint = painterFor(STDOUT, env, stdio);
  const reply = escapedCopy(raw);
  const { lines, more, next } = command.render(reply, { paint, full, cwd });
  const ending = [
    ...(more ? [paint("dim", more)] : []),
    ...noticeLines(reply.notices, paint),
    ...(next ? [`${paint("cyan", "Next:")} ${next}`] : []),
  ];
  return `${wrapToTerminal([...(full ? lines : withinReplyLimit(lines, ending)), ...ending], stdio).join("\n")}\n`;
}

function wrapToTerminal(lines: string[], stdio: Stdio): string[] {
  const width = terminalWidth(stdio);
  return width ? lines.flatMap((line) => wrapLine(line, width)) : lines;
}

function noticeLines(notices: readonly Notice[], paint: Paint): string[] {
  return notices.map(
    ({ message, next }) => `${paint("yellow", "!")} ${message}${next ? paint("dim", `  → ${next}`) : ""}`,
  );
}
