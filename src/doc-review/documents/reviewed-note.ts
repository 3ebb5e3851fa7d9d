import { sha256 } from "../../util/hash/hash.ts";
import { type Markdown, type Part, parseMarkdown, partsHash, partsOf, textsIn } from "./note-parts.ts";

const LIKE_FRONT_MATTER = /^\s*(?:---[ \t]*\n){1,2}(?:[ \t]*(?:#.*)?\n)*[ \t]*["']?[\w$-]+["']?:(?!\/)/;

/** A Markdown file that is to be judged, as it was read. */
export class Note {
  readonly path: string;
  readonly text: string;
  readonly #sha256: string;
  readonly #hashes = new Map<string, string>();
  #markdown: Markdown | undefined;
  #parts: Record<Part, string> | undefined;

  constructor(path: string, { text, sha256: hash = sha256(text) }: { text: string; sha256?: string }) {
    this.path = path;
    this.text = text;
    this.#sha256 = hash;
  }

  get markdown(): Markdown {
    this.#markdown ??= parseMarkdown(this.text);
    return this.#markdown;
  }

  /** Why its front matter cannot be read, if it has or seems to have any. */
  get flaw(): string | undefined {
    const { flaw, meta } = this.markdown;
    const isStray = !flaw && Object.keys(meta).length === 0 && LIKE_FRONT_MATTER.test(this.text);
    return isStray ? 'it must stand between a first line "---" and the next such line' : flaw;
  }

  get type(): string | undefined {
    return textsIn(this.markdown.meta.type)[0];
  }

  get traits(): string[] {
    return textsIn(textsIn(this.markdown.meta.traits).flatMap((traits) => traits.split(",")));
  }

  /** The hash of the parts that a criterion watches. Null means the whole note. */
  versionFor(watches: readonly Part[] | null): string {
    if (watches === null || this.markdown.flaw) return this.#sha256;
    const key = watches.join();
    this.#parts ??= partsOf(this.markdown);
    const hash = this.#hashes.get(key) ?? partsHash(this.#parts, watches);
    this.#hashes.set(key, hash);
    return hash;
  }
}
