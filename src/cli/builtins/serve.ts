import { dirname } from "node:path";
import type { VouchOptions } from "../../app/app.ts";
import { isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { isLoopback } from "../../core/operation/protocol.ts";
import { type ServerSettings, startServer } from "../../http/http-server.ts";
import { print, STDOUT } from "../../system/process/stdio.ts";
import { escapeControls, jsonLine } from "../../util/text/escape.ts";
import { quoted } from "../../util/text/text.ts";
import type { Invocation } from "../command-spec/command-spec.ts";
import { painterFor } from "../output/colours.ts";
import { type CommandLine, usageError } from "../parser/parser.ts";
import { readCommand } from "../parser/read-command.ts";

const DEFAULT_PORT = 7420;

function numberFlag(line: CommandLine, flag: string, least: number, most: number): number | undefined {
  const given = line.global(flag);
  if (given === undefined) return undefined;
  if (/^\d{1,9}$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given);
  throw usageError(`${flag} cannot be ${quoted(given)}.`, `It takes a whole number from ${least} to ${most}.`);
}

export function serverFlags(line: CommandLine): Pick<ServerSettings, "port" | "host" | "url" | "rate"> {
  const [host, url] = [line.global("--host"), line.global("--url")];
  if (host === "") throw usageError("--host must not be empty.", "Use 0.0.0.0 for every address.");
  if (url !== undefined && !(/^https?:\/\/[^/?#@]+\/?$/i.test(url) && URL.canParse(url)))
    throw usageError("--url takes a scheme and a host, and no path.", "For example: --url https://vouch.example.com");
  const port = numberFlag(line, "--port", 0, 65_535) ?? DEFAULT_PORT;
  return { port, host, url, rate: numberFlag(line, "--rate", 1, 1_000_000) };
}

/** Serves until a signal stops it. The log goes to standard error, and never includes the sign-in link. */
export async function serveUntilStopped(
  line: CommandLine,
  options: VouchOptions,
  { env, self, version }: Invocation,
  { json, isQuiet = false }: { json: boolean; isQuiet?: boolean },
): Promise<void> {
  const flags = serverFlags(line);
  const stopped = new Promise((stop) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, stop);
  });
  const log: ServerSettings["log"] = (fields) => {
    if (!isQuiet || fields.level === "error") process.stderr.write(jsonLine({ time: isoTime(Date.now()), ...fields }));
  };
  // A closed standard error is no reason to stop serving.
  process.stderr.on("error", () => {});
  const distFolder = dirname(self.at(-1) ?? "");
  const server = await startServer(options, { ...flags, version, distFolder, log, readCommand });
  try {
    const { url, ledger } = server;
    const signIn = line.global("--no-link") === undefined ? await server.signInLink() : undefined;
    if (json) print(STDOUT, jsonLine({ url, sign_in: signIn?.link ?? null, ledger }));
    else {
      const paint = painterFor(STDOUT, env);
      const who =
        signIn && `${escapeControls(signIn.operator.name)}${signIn.operator.kind === "agent" ? ", read-only" : ""}`;
      const invitation = `Open the board as ${who} (once, within ${LIMITS.signInMinutes} minutes):\n  ${paint("cyan", signIn?.link ?? "")}\n`;
      print(STDOUT, `Serving at ${url}. Stop with Ctrl-C.\n${signIn ? invitation : ""}`);
    }
    if (!isLoopback(flags.host ?? "localhost") && !url.startsWith("https:"))
      log({ level: "error", event: "unencrypted", message: "Put a TLS proxy in front, and name it with --url." });
    await stopped;
  } finally {
    await server.close();
  }
}
