import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../core/input/limits.ts";
import { once } from "../../util/lazy/lazy.ts";
import { clip } from "../../util/text/text.ts";
import type { SecretMask } from "../environment/secrets.ts";

/** `unmasked` is for reading results only, which a secret that is named "failed" must not hide. */
type OnLine = (line: string, unmasked: string) => void;

/** Turns one output stream into plain lines: no colour, no secrets, and none longer than the limit. */
export class LineSplitter {
  readonly #decoder = new StringDecoder();
  readonly #mask: (line: string) => string;
  readonly #secrets: SecretMask;
  readonly #onLine: OnLine;
  #pending = "";

  constructor(secrets: SecretMask, onLine: OnLine) {
    this.#mask = secrets.lines();
    this.#secrets = secrets;
    this.#onLine = onLine;
  }

  /** The line limit, plus room to see the whole of a secret that starts within it, plus one to detect an overflow. */
  readonly #capacity = once(() => LIMITS.logLineLength + this.#secrets.longest + 1);

  write(chunk: Buffer): void {
    const parts = this.#decoder.write(chunk).split("\n");
    for (const [index, part] of parts.entries()) {
      if (index > 0) this.#flush();
      if (part !== "") this.#pending += part.slice(0, this.#capacity() - this.#pending.length);
    }
  }

  end(): void {
    this.#pending += this.#decoder.end();
    if (this.#pending !== "") this.#flush();
  }

  #flush(): void {
    const raw = this.#pending;
    this.#pending = "";
    const plain = raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw;
    // A carriage return redraws the line, so only what follows the last one was left on the screen.
    const line = plain.trimEnd().replace(/^.*\r/s, "").replaceAll("\0", "\ufffd");
    const shortened = (text: string) => {
      if (raw.length < this.#capacity()) return clip(text, LIMITS.logLineLength + 1);
      // The cut may have split a secret, which the mask would then miss, so a secret's length is clipped off too.
      return clip(`${text}……`, Math.max(2, text.length - this.#secrets.longest));
    };
    this.#onLine(shortened(this.#mask(line)), shortened(line));
  }
}
