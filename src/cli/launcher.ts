// The `vouch` executable. It runs the CLI's bundle through a V8 code cache, which saves most of the time
// that loading it would take. Everything here runs before each command, so it imports next to nothing.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { type HookedHarness, isHooked } from "../core/harnesses.ts";
import type { runHook } from "../hooks/main.ts";
import { type Fields, readPayload } from "../hooks/payload.ts";
import type { main } from "./main.ts";

/** Filled in by the build. `hash` is of the bundle: V8 checks only a source's length, and would run old code. */
declare const BUILD: { version: string; hash: string };

/** The smaller bundles that scripts/build.mjs makes, with the commands that each serves. */
const SMALL_BUNDLES = Object.entries({
  everyday: ["add", "edit", "list", "ready", "show", "note", "status", "board"],
  knowledge: ["catch-up", "search", "say", "share", "ack", "inbox", "mentions", "feed", "impact"],
});

const UNUSED_FOR = 7 * 24 * 60 * 60 * 1000;

const { env, argv, execPath } = process;
const args = argv.slice(2);
const cacheHome = env.XDG_CACHE_HOME || env.LOCALAPPDATA || (env.HOME && join(env.HOME, ".cache"));
const folder = cacheHome && join(cacheHome, "vouch", "code");

/** The cache only saves time, so no trouble with it is worth reporting. */
function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function saveCache(script: Script, folder: string, file: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Where the home folder is itself a checkout, these files must not count as its source.
  writeFileSync(join(folder, ".gitignore"), "*\n");
  const temporary = `${file}.${process.pid}`;
  writeFileSync(temporary, script.createCachedData(), { flush: true });
  renameSync(temporary, file);
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (!name.startsWith(BUILD.hash) && Date.now() - statSync(path).mtimeMs > UNUSED_FOR) rmSync(path);
  }
}

/** Runs a bundle. A cache holds the functions that had run when it was made, so each `use` has its own. */
async function withBundle<Exports, Status>(
  variant: string,
  use: string,
  run: (exports: Exports) => Promise<Status>,
): Promise<Status> {
  const bundle = join(__dirname, `${variant}.cjs`);
  const cacheFile = folder && join(folder, `${BUILD.hash}-${process.version}-${process.arch}-${variant}-${use}`);
  const cachedData = cacheFile ? quietly(() => readFileSync(cacheFile)) : undefined;
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
  // A bundle is one function expression, which takes what a CommonJS module would be given.
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, require, bundle);

  const status = await run(loaded.exports);
  // A refusal ran too little of the command to make a good cache.
  if (folder && cacheFile && status !== 2 && (!cachedData || script.cachedDataRejected))
    quietly(() => saveCache(script, folder, cacheFile));
  return status;
}

async function runCommand(): Promise<number> {
  const command = args.find((arg) => /^[a-z-]{2,12}$/.test(arg) && !arg.startsWith("-")) ?? "none";
  const invocation = { args, env, version: BUILD.version, self: [execPath, __filename], texts: new Map() };
  const small = SMALL_BUNDLES.find(([, commands]) => commands.includes(args[0] ?? ""))?.[0];
  // The larger bundles keep the names that a stack trace needs. Only the last two have servers.
  const variants = [...(small && !env.VOUCH_DEBUG ? [small] : []), "cli", "mcp", "full"];
  for (const variant of variants.slice(args[0] === "mcp" ? -2 : args[0] === "serve" ? -1 : 0)) {
    const status = await withBundle(variant, command, (cli: { main: typeof main }) => cli.main(invocation));
    if (status !== "needs-full-bundle") return status;
  }
  return 2;
}

/** Hooks run twice for each tool call, so they have bundles without the command line, and a cache for each kind of call. */
async function runHookCommand(harness: HookedHarness): Promise<number> {
  let payload: () => Fields;
  let use = "malformed";
  try {
    const fields = readPayload();
    payload = () => fields;
    const isShell = fields.tool_name === "Bash" || fields.tool_name === "run_shell_command";
    use = `${/^\w{1,24}/.exec(String(fields.hook_event_name))}${isShell ? "-shell" : ""}`;
  } catch (error) {
    payload = () => {
      throw error;
    };
  }
  const run = (hook: { runHook: typeof runHook }) => hook.runHook({ harness, env, payload });
  const small = use.endsWith("-shell") ? "shell-hook" : "light-hook";
  if (use === "SessionStart" || (await withBundle(small, use, run)) !== 0) await withBundle("hook", use, run);
  return 0;
}

const [first, harness] = args;
const running =
  first === "hook" && args.length === 2 && isHooked(harness) && !env.VOUCH_DEBUG
    ? runHookCommand(harness)
    : runCommand();
// All output is written and the ledger closed. Letting Node take its heap apart would only add to the wait.
running.then((status) => process.exit(status));
