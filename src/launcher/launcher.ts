// The `vouch` executable. It runs before every command and hook, so it does little: it loads the program's chunks through
// a V8 code cache.

import { join } from "node:path";
import type * as v8 from "node:v8";
import type * as hooks from "../cli/builtins/hook.ts";
import type * as cli from "../cli/cli.ts";
import { chunkLoader } from "./chunks.ts";
import { CodeCache } from "./code-cache.ts";
import type { Span } from "./read-span.ts";

/** The build fills this in. */
declare const BUILD: { version: string; hash: string; index: Span };

const { env, argv, execPath } = process;
const args = argv.slice(2);
const REFUSED = 2;

/**
 * V8 optimises hot WebAssembly in the background, and the process cannot exit before that is done. For the few files of an
 * ordinary change this costs more than it saves. It is set before any chunk loads, since a code cache holds for one set of flags.
 */
function optimiseParsersLate(): void {
  // Node's own modules have a code cache too, which holds only until a flag changes.
  for (const name of ["child_process", "crypto", "fs/promises", "os", "zlib"]) require(`node:${name}`);
  (require("node:v8") as typeof v8).setFlagsFromString("--wasm-tiering-budget=500000000");
}

async function run(): Promise<number> {
  const [first, harness] = args;
  const cacheFor = (name: string) => new CodeCache(env, BUILD.hash, name);
  const command = args.find((arg) => /^[a-z][a-z-]{1,11}$/.test(arg)) ?? "none";
  if (command === "check") optimiseParsersLate();
  let cache = cacheFor(command);
  const caches = [cache];
  const load = chunkLoader(join(__dirname, "chunks.js"), BUILD.index, (...chunk) => cache.compile(...chunk));
  // Each event of a hook runs other code, so it has its own cache for the chunks that load from then on.
  const onEvent = (name: string) => {
    cache = cacheFor(`hook-${/^[a-z]{1,24}$/i.test(name) ? name : "other"}`);
    caches.push(cache);
  };
  // Hooks run twice for each tool call, so they skip the command line's parser.
  const hook = first === "hook" && args.length === 2 ? load<typeof hooks>("hook").hookFor(harness) : undefined;
  const status = hook
    ? await hook({ env, onEvent })
    : await load<typeof cli>("cli").main({ args, env, version: BUILD.version, self: [execPath, __filename] });
  // A refused command ran too little code to make a good cache.
  if (status !== REFUSED) for (const used of caches) used.save();
  return status;
}

// All output is written and the ledger is closed, so there is no need to wait for Node to free its heap.
run().then((status) => process.exit(status));
