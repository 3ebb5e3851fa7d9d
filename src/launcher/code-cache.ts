import { closeSync, mkdirSync, openSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script, type ScriptOptions } from "node:vm";
import { writeAtomically } from "../system/files/atomic-write.ts";
import { ignoringErrors } from "../util/errors/errors.ts";
import { readSpan } from "./read-span.ts";

const UNUSED_FOR = 7 * 24 * 60 * 60 * 1000;

/** Each chunk's data by its name, read when it is asked for. It lasts until the next read. */
type Entries = Map<string, () => Buffer>;

const HEADER_BYTES = 16 * 1024;

/** A cache file is a line of JSON with the name and length of each chunk's data, and then the data. */
function unpack(fd: number): Entries {
  const header = readSpan(fd, [0, HEADER_BYTES]);
  let end = header.indexOf("\n") + 1;
  const lengths: [string, number][] = JSON.parse(header.toString("latin1", 0, end));
  const entries: Entries = new Map();
  for (const [name, length] of lengths) {
    const start = end;
    entries.set(name, () => readSpan(fd, [start, length]));
    end += length;
  }
  return entries;
}

function pack(entries: Entries): Buffer {
  const data = [...entries].map(([name, read]) => [name, Buffer.from(read())] as const);
  const lengths = data.map(([name, { length }]) => [name, length]);
  return Buffer.concat([Buffer.from(`${JSON.stringify(lengths)}\n`), ...data.map(([, bytes]) => bytes)]);
}

/**
 * V8's compiled code for the chunks that one command loads. A cache holds only the functions that had run when it was
 * made, so each command has its own. The file's name includes the build's hash, since V8 checks only the length of a
 * source and could otherwise run old code.
 */
export class CodeCache {
  readonly #build: string;
  readonly #folder: string | undefined;
  readonly #name: string;
  readonly #fd: number | undefined;
  readonly #entries: Entries;
  readonly #scripts = new Map<string, Script>();
  #isIncomplete = false;

  constructor(env: NodeJS.ProcessEnv, build: string, command: string) {
    const home = env.XDG_CACHE_HOME || env.LOCALAPPDATA || (env.HOME && join(env.HOME, ".cache"));
    const folder = home && join(home, "vouch", "code");
    this.#build = build;
    this.#folder = folder;
    this.#name = `${build}-${process.version}-${process.arch}-${command}`;
    const fd = folder ? ignoringErrors(() => openSync(join(folder, this.#name), "r")) : undefined;
    this.#fd = fd;
    this.#entries = (fd !== undefined && ignoringErrors(() => unpack(fd))) || new Map();
  }

  compile(name: string, source: string, options: ScriptOptions): Script {
    const cachedData = this.#entries.get(name)?.();
    const script = new Script(source, { ...options, cachedData });
    if (!cachedData || script.cachedDataRejected) this.#isIncomplete = true;
    this.#scripts.set(name, script);
    return script;
  }

  /** Writes the cache again if a chunk was missing from it, and removes the old caches of other builds. */
  save(): void {
    const folder = this.#folder;
    if (!folder || !this.#isIncomplete) return;
    ignoringErrors(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // If the home folder is itself a checkout, these files must not count as its source.
      writeFileSync(join(folder, ".gitignore"), "*\n");
      for (const [name, script] of this.#scripts) this.#entries.set(name, () => script.createCachedData());
      const data = pack(this.#entries);
      // Windows cannot replace a file that is open.
      if (this.#fd !== undefined) closeSync(this.#fd);
      writeAtomically(join(folder, this.#name), data, { flush: true });
      for (const name of readdirSync(folder)) {
        const path = join(folder, name);
        if (!name.startsWith(this.#build) && Date.now() - statSync(path).mtimeMs > UNUSED_FOR) rmSync(path);
      }
    });
  }
}
