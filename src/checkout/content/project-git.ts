import { createHash } from "node:crypto";
import { VouchError } from "../../core/errors/errors.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { git } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import type { Repository } from "../repository/repository.ts";
import { readBlob } from "../snapshot/blob.ts";
import { bytePath, displayPath, quotedForGit } from "../snapshot/byte-paths.ts";
import { isLink, pathOf, type SnapshotEntry } from "../snapshot/snapshot.ts";
import { isObjectId } from "./git-files.ts";

/** What one commit did to a file. An id is null where the file did not exist. */
export interface Edit {
  commit: string;
  before: string | null;
  after: string | null;
}

/** Git compares each path of a tree with each that it was given. */
const PATHS_IN_A_WALK = 2000;

/** Windows allows a command line 32,767 characters. */
const [COMMITS_IN_A_COMMAND, PATHS_IN_A_COMMAND] = [480, 150];

/**
 * Asks the project's git about many files at once. Its ids are those of the files as committed, after filters such as LFS
 * and in the repository's kind of hash. Where git cannot answer, the answer is empty.
 */
export class ProjectGit {
  readonly repository: Repository;
  readonly env: Environment;
  #index: Promise<{ isSparse: boolean; id: string; path: string }[]> | undefined;

  constructor(repository: Repository, env: Environment) {
    this.repository = repository;
    this.env = env;
  }

  /** The lines of input and the output have one character for each byte. */
  async #ask(args: string[], lines: readonly string[] = [], mayFetch = false): Promise<string> {
    const env = mayFetch ? this.env : { ...this.env, GIT_NO_LAZY_FETCH: "1" };
    const input = [Buffer.from(lines.map((line) => `${line}\n`).join(""), "latin1")];
    try {
      return (await git(args, { cwd: this.repository.root, env, input })).toString("latin1");
    } catch (error) {
      if (error instanceof VouchError && error.code !== "program_not_found") return "";
      throw error;
    }
  }

  /** The ids that these files on disk would be committed with, by path. */
  async idsOf(entries: readonly SnapshotEntry[]): Promise<Map<string, string>> {
    const [links, files] = [entries.filter(isLink), entries.filter((entry) => !isLink(entry)).map(pathOf)];
    const [hashed, format] = await Promise.all([
      files.length > 0 ? this.#ask(["hash-object", "--stdin-paths"], files.map(quotedForGit)) : "",
      links.length > 0 ? this.#ask(["rev-parse", "--show-object-format"]) : "",
    ]);
    const ids = new Map(hashed.match(/\w+/g)?.map((id, index) => [displayPath(files[index] ?? ""), id]));
    // `hash-object` would follow a link.
    for (const link of format.startsWith("sha256") ? links : []) {
      const target = readBlob(this.repository.root, link);
      const id = createHash("sha256").update(`blob ${target.length}\0`).update(target).digest("hex");
      ids.set(displayPath(pathOf(link)), id);
    }
    return ids;
  }

  #indexed() {
    this.#index ??= this.#ask(["ls-files", "-z", "-t", "--stage"]).then((listing) =>
      [...listing.matchAll(/(.) \d+ (\w+) \d\t([^\0]+)\0/g)].map(([, tag, id = "", path = ""]) => ({
        isSparse: tag === "S",
        id,
        path,
      })),
    );
    return this.#index;
  }

  async trackedIds(): Promise<Set<string>> {
    return new Set((await this.#indexed()).map(({ id }) => id));
  }

  /** The ids of the files that a sparse checkout leaves off the disk, by path. */
  async sparseFiles(): Promise<Map<string, string>> {
    return new Map(
      (await this.#indexed()).flatMap(({ isSparse, id, path }) => (isSparse ? [[displayPath(path), id]] : [])),
    );
  }

  /** The newest commit that HEAD and all of these have. Undefined if there is none, or this clone lacks one of them. */
  async commonAncestorWith(commits: readonly (string | null)[]): Promise<string | undefined> {
    const ids = unique(commits).map((id) => id ?? "");
    if (ids.length > COMMITS_IN_A_COMMAND || !ids.every(isObjectId)) return undefined;
    return (await this.#ask(["merge-base", "--octopus", "HEAD", ...ids])).trim() || undefined;
  }

  /** The ids of those of these files that a commit has, by path. Names that an argument cannot hold are picked from all its files. */
  async idsAt(commit: string, paths: readonly string[]): Promise<Map<string, string>> {
    const wanted = new Set(paths);
    const pathspecs =
      paths.length <= PATHS_IN_A_COMMAND && paths.every((path) => /^[\w./-]{1,200}$/.test(path)) ? paths : [];
    const listing = await this.#ask(["ls-tree", "-r", "-z", "--full-tree", commit, "--", ...pathspecs]);
    const files = [...listing.matchAll(/(\w+)\t([^\0]+)\0/g)].map(
      ([, id = "", path = ""]) => [displayPath(path), id] as const,
    );
    return new Map(files.filter(([path]) => wanted.has(path)));
  }

  /** What these revisions and their ancestors did to each path, newest first. It reads trees only. */
  async editsOf(paths: readonly string[], revisions: readonly string[]): Promise<Map<string, Edit[]>> {
    const edits = new Map(paths.map((path): [string, Edit[]] => [path, []]));
    const raw = ["--raw", "-z", "--no-abbrev", "--no-renames", "--root", "--format=%H"];
    const args = ["log", ...raw, "--no-follow", "--no-show-signature", "--no-color", ...revisions, "--stdin"];
    const idOrNull = (id = "") => (/^0+$/.test(id) ? null : id);
    for (let start = 0; start < paths.length; start += PATHS_IN_A_WALK) {
      const log = await this.#ask(args, ["--", ...paths.slice(start, start + PATHS_IN_A_WALK).map(pathspecOf)]);
      let commit = "";
      for (const [, id, before, after, path = ""] of log.matchAll(/(\w+)\0|:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0/g)) {
        if (id) commit = id;
        else edits.get(displayPath(path))?.push({ commit, before: idOrNull(before), after: idOrNull(after) });
      }
    }
    return edits;
  }

  /** Picks the paths whose last removal was a rename. */
  async renamed(paths: readonly string[]): Promise<Set<string>> {
    const history = await this.editsOf(paths, ["HEAD"]);
    const removalOf = (path: string) => history.get(path)?.find(({ after }) => after === null)?.commit;
    const commits = unique(paths.flatMap((path) => removalOf(path) ?? []));
    if (commits.length === 0) return new Set();
    const args = ["diff-tree", "--stdin", "-r", "-z", "--diff-filter=R", "--name-status"];
    // A partial clone fetches what it must compare in one go for each commit. If it cannot, exact renames are still seen.
    const listing =
      (await this.#ask([...args, "-M"], commits, true)) || (await this.#ask([...args, "-M100%"], commits));
    const renamed = new Set<string>();
    let commit = "";
    for (const [, from, id = ""] of listing.matchAll(/R\d+\0([^\0]+)\0[^\0]+\0|(\w+)\0/g)) {
      if (from === undefined) commit = id;
      else if (removalOf(displayPath(from)) === commit) renamed.add(displayPath(from));
    }
    return renamed;
  }
}

/** A line cannot hold a line break, so a wildcard stands for it. */
function pathspecOf(path: string): string {
  const bytes = bytePath(path);
  return /[\r\n]/.test(bytes) ? bytes.replace(/[\r\n*[\\:]/g, "?") : `:(literal)${bytes}`;
}
