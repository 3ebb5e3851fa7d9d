// Tells whether a file in a checkout is what git has stored, although their ids differ. They do in a SHA-256 repository,
// and wherever git converts a file on its way out: line ends, LFS, and other filters.

import { createHash } from "node:crypto";
import { LIMITS } from "../../core/input/limits.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import { askGit, type GitCall, git } from "../../system/git/git.ts";
import type { ContentFile } from "../content/content.ts";
import { GitFile, SUBMODULE_MODE } from "../content/git-files.ts";
import { KnownFacts } from "../repository/known-facts.ts";
import type { Repository } from "../repository/repository.ts";
import { bytePath, displayPath } from "../snapshot/byte-paths.ts";

/** The text is read as Latin-1, so that bytes of any encoding can be written back as they were. */
export const withLineFeeds = (bytes: Buffer): string => bytes.toString("latin1").replaceAll("\r\n", "\n");

type Pair = [path: string, stored: ContentFile | undefined, checkedOut: ContentFile | undefined];

export class SameContent {
  readonly #repository: Repository;
  readonly #call: GitCall;
  readonly #runsFilters: boolean;
  #known: KnownFacts | undefined;

  /** A custom filter may be a script of the checkout's. Without `runsFilters`, its files are compared as they are. */
  constructor(repository: Repository, call: GitCall, runsFilters: boolean) {
    this.#runsFilters = runsFilters;
    this.#repository = repository;
    this.#call = call;
  }

  /** Answers for each pair, in order. */
  async among(pairs: readonly Pair[]): Promise<boolean[]> {
    const answers = pairs.map(([, stored, file]) => stored?.id === file?.id);
    const doubtful = pairs.flatMap(([path, stored, file], index) =>
      !answers[index] &&
      stored instanceof GitFile &&
      stored.mode !== SUBMODULE_MODE &&
      file &&
      !(file instanceof GitFile)
        ? { index, path, stored, file, fact: `${stored.id} ${file.id}` }
        : [],
    );
    if (doubtful.length === 0) return answers;
    this.#known ??= new KnownFacts(this.#repository, "same-content");
    const known = this.#known;
    const unknown = doubtful.filter(({ fact }) => !known.has(fact));
    const filters = await filtersOf(
      unknown.map(({ path }) => path),
      this.#call,
    );
    for (const { path, stored, file, fact } of unknown)
      if (await this.#isStoredAs(stored.id, file, path, filters.get(path))) known.add(fact);
    known.save();
    for (const { index, fact } of doubtful) answers[index] = known.has(fact);
    return answers;
  }

  async #isStoredAs(id: string, file: ContentFile, path: string, filter: Filter | undefined): Promise<boolean> {
    const size = await file.size();
    const hashesTo = async (length: number, chunks: Chunks) =>
      (await digest(id.length === 64 ? "sha256" : "sha1", chunks, `blob ${length}\0`)) === id;
    const isText = (text: string) => hashesTo(text.length, [Buffer.from(text, "latin1")]);
    const chunks = async () => file.chunks?.() ?? [await file.read()];
    if (id.length === 64 && (await hashesTo(size, await chunks()))) return true;
    if (filter === "lfs") {
      const oid = await digest("sha256", await chunks());
      return isText(`version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${size}\n`);
    }
    if (size > LIMITS.keptFileBytes) return false;
    const bytes = await file.read();
    if (bytes.includes("\r\n") && (await isText(withLineFeeds(bytes)))) return true;
    // Whoever works in the clone can set up a filter that turns any test back into the stored one.
    if (filter === undefined || (filter === "custom" && (!this.#runsFilters || ecosystemOf(path)))) return false;
    return (await askGit(["hash-object", "--stdin", `--path=${path}`], { ...this.#call, input: [bytes] })) === id;
  }
}

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

async function digest(algorithm: string, chunks: Chunks, header = ""): Promise<string> {
  const hash = createHash(algorithm).update(header);
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

type Filter = "lfs" | "custom" | "built-in";

/** Says how git converts each of the files, beyond their line ends. */
async function filtersOf(paths: readonly string[], call: GitCall): Promise<Map<string, Filter>> {
  const filters = new Map<string, Filter>();
  if (paths.length === 0) return filters;
  const input = [Buffer.from([...paths.map(bytePath), ""].join("\0"), "latin1")];
  const output = await git(["check-attr", "--stdin", "-z", "ident", "working-tree-encoding", "filter"], {
    ...call,
    input,
  });
  for (const [, path = "", name, value] of output.toString("latin1").matchAll(/([^\0]+)\0([^\0]+)\0([^\0]*)\0/g)) {
    if (value === "unspecified" || value === "unset") continue;
    filters.set(displayPath(path), name !== "filter" ? "built-in" : value === "lfs" ? "lfs" : "custom");
  }
  return filters;
}
