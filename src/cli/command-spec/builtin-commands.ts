export interface BuiltinCommand {
  group: "Agents" | "Team" | "Set-up";
  summary: string;
  usage?: string;
  example: string;
  /** Each flag as help shows it, with its help text. */
  flags?: Record<string, string>;
}

/** Commands that are the CLI's own and call no operation. */
export const BUILTIN_COMMANDS = new Map<string, BuiltinCommand>([
  [
    "mcp",
    {
      group: "Agents",
      example: "vouch mcp --tools all",
      summary: "Serve the Model Context Protocol on standard input and output",
      flags: { "--tools WHICH": "`all` lists every operation as a tool of its own" },
    },
  ],
  [
    "hook",
    {
      group: "Agents",
      example: "vouch hook claude < payload.json",
      summary: "Answer a harness's hook, whose payload is on standard input",
      usage: "HARNESS",
    },
  ],
  [
    "serve",
    {
      group: "Team",
      example: "vouch serve --port 8080",
      summary: "Serve the ledger to a team, with the live board",
      flags: {
        "--port N": "The port (default: 7420; 0 for any that is free)",
        "--host ADDRESS": "The address to listen on (default: 127.0.0.1)",
        "--url URL": "Where people reach it, if through a proxy",
        "--rate N": "How many requests a second one token may make (default: 100)",
        "--no-link": "Print no sign-in link",
      },
    },
  ],
  [
    "demo",
    {
      group: "Set-up",
      example: "vouch demo --serve",
      summary: "Play a first task for real, in a temporary repository",
      flags: { "--serve": "Open the board on a small project instead", "--port N": "The port for that" },
    },
  ],
  [
    "completion",
    {
      group: "Set-up",
      summary: "Print the script that has bash, zsh or fish complete commands, flags and fixed choices",
      usage: "SHELL",
      example: `echo 'eval "$(vouch completion bash)"' >> ~/.bashrc`,
    },
  ],
  [
    "help",
    {
      group: "Set-up",
      summary: "Explain a command, or with `all` sum up each",
      usage: "[COMMAND]",
      example: "vouch help done",
    },
  ],
]);
