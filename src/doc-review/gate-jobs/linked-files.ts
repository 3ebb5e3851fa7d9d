import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { mayHoldCredentials } from "../../core/secrets/credential-files.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { askGit } from "../../system/git/git.ts";
import { typeSpecOf } from "../criteria/conformance.ts";
import type { Criterion } from "../criteria/criteria.ts";
import { isMarkdown } from "../documents/documents.ts";
import { type FileCache, UNREADABLE } from "../documents/file-cache.ts";
import { linksOf } from "../documents/note-links.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { Rejection } from "../model-answers/model-answers.ts";

/** A file beside the note, or why the model cannot have it. */
export type LinkedFile = { path: string } & ({ text: string } | { text?: undefined; why: string });

/** A link to one of these is never followed, in or out of git. */
const mayHoldKeys = (path: string) => mayHoldCredentials(path) || /(^|\/)\.(git|ssh|aws|env)(\/|$)/i.test(path);

const stemOf = (path: string) => posix.basename(path).split(".")[0];

/**
 * What one call may read beside its note. The model has no tools: it is given a file, or asks for it by name. So what it
 * has read is known exactly, and each such file is an input of the result.
 */
export class LinkedFiles {
  readonly given: LinkedFile[] = [];
  readonly #fileCache: FileCache;
  readonly #folder: string;
  readonly #links: string[];
  readonly #ignored: ReadonlySet<string>;
  #length = 0;

  private constructor(fileCache: FileCache, note: Note, links: string[], ignored: ReadonlySet<string>) {
    this.#fileCache = fileCache;
    this.#folder = posix.dirname(note.path);
    this.#links = links;
    this.#ignored = ignored;
  }

  static async of(
    fileCache: FileCache,
    note: Note,
    criteria: readonly Criterion[],
    env: Environment,
  ): Promise<LinkedFiles> {
    const links = criteria.every(({ reads }) => reads === "nothing") ? [] : linksOf(note);
    const sources = new LinkedFiles(
      fileCache,
      note,
      links,
      await ignoredAmong(
        fileCache,
        links.filter((path) => !isMarkdown(path)),
        env,
      ),
    );
    // A contract is asked only for what it adds to the spec of the note's type.
    const spec = criteria[0]?.kind === "collection" ? typeSpecOf(fileCache, note) : undefined;
    const upFront = [
      ...(typeof spec === "object" ? [spec.identity] : []),
      ...(criteria.some(({ reads }) => reads === "links") ? links : []),
    ];
    // Half the room is left for what the model asks for.
    for (const path of upFront) if (sources.#fits(path, LIMITS.sourcesLength / 2)) sources.#give(path);
    const outside = upFront.find((path) => path.startsWith("../"));
    if (outside)
      fileCache.report(
        note.path,
        `It links to ${outside}, which lies outside ${fileCache.layout.root} and is given to no model.`,
      );
    return sources;
  }

  /** The linked files that it has not been given. */
  get offered(): string[] {
    return this.#links.filter((link) => !this.#has(link));
  }

  /** What a result rests on. A file that could not be read counts too, since it may appear later. */
  get versions(): Record<string, string> {
    const read = this.given.filter(
      ({ path, text }) => text !== undefined || this.#fileCache.versionOf(path) === UNREADABLE,
    );
    return Object.fromEntries(read.map(({ path }) => [path, this.#fileCache.versionOf(path)]));
  }

  /**
   * The paths from the root, where a model may have spelled them as the note does. It refuses a request for anything but
   * linked files, and one Markdown file that is named as one of them is.
   */
  resolve(asked: readonly string[]): string[] {
    const unlinked = (path: string) => !this.#links.includes(path);
    const paths = asked.map((given) => {
      const spellings = [posix.join(".", given), posix.join(this.#folder, given)];
      const exists = (path: string) => this.#fileCache.versionOf(path) !== UNREADABLE;
      return (
        spellings.find((path) => !unlinked(path)) ??
        spellings.find(exists) ??
        (spellings[Number(given.startsWith("."))] as string)
      );
    });
    const mayDerive = (path: string) => isMarkdown(path) && this.#links.some((link) => stemOf(link) === stemOf(path));
    const wanted = paths.filter((path) => !this.#has(path));
    const derived = [...this.given.map(({ path }) => path), ...wanted].filter(
      (path) => unlinked(path) && mayDerive(path),
    );
    const stray = wanted.find((path) => unlinked(path) && (!mayDerive(path) || derived.length > 1));
    if (stray)
      throw new Rejection(
        `it asks for ${stray}, which is neither linked from the note nor the one path derived from a link`,
      );
    if (wanted.length === 0) throw new Rejection("it asks only for files that it was given already");
    return wanted;
  }

  add(paths: readonly string[]): void {
    for (const path of paths) {
      if (this.#has(path)) continue;
      if (this.#fits(path, LIMITS.sourcesLength)) this.#give(path);
      else this.given.push({ path, why: "does not fit into this call" });
    }
  }

  #has = (path: string) => this.given.some((source) => source.path === path);

  #sourceAt(path: string): LinkedFile {
    const { layout } = this.#fileCache;
    const real = unlessDiskFails(() => pathWithin(layout.root, realpathSync.native(join(layout.root, path)))) ?? path;
    const isHidden = [path, real].some(mayHoldKeys) || this.#ignored.has(path) || (real !== path && !isMarkdown(real));
    return isHidden
      ? { path, why: "is kept from models, since it may hold a secret" }
      : { path, ...this.#fileCache.read(path) };
  }

  #fits = (path: string, room: number) => this.#length + (this.#sourceAt(path).text?.length ?? 0) <= room;

  #give(path: string): void {
    const source = this.#sourceAt(path);
    this.given.push(source);
    this.#length += source.text?.length ?? 0;
  }
}

async function ignoredAmong({ layout }: FileCache, paths: string[], env: Environment): Promise<Set<string>> {
  // One at a time, since git gives up on all of them for one that lies in a submodule.
  const ignored = new Set<string>();
  for (const path of paths) {
    const answer = await askGit(["check-ignore", "--", `./${path}`], { cwd: layout.root, env }).catch(() => null);
    if (answer !== null) ignored.add(path);
  }
  return ignored;
}
