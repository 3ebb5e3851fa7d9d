const MASKED = "[masked private key]";

const BEGIN = /-----BEGIN ([A-Z0-9 ]{1,40})-----/;
/** A key on one line, with spaces or escapes for its line breaks. */
const INLINE = /(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:\\+[rn]|\s)*[A-Za-z0-9+/]{32}[\w+/=\\ ]*/g;
const HEADER = /^\W*([A-Z][\w-]*: .*)?$/;
/** The encoded part of a line, after any prefix and before the end of a string. */
const ENCODED = /(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]+(?=(?:\\+[rn])*["'`]?[\s+,;)\\]*$)/;
/** OpenSSL wraps keys at 64 characters, and OpenSSH at 70. */
const FULL_LINE = /^\W{0,40}?(?=\S*[a-z])(?=\S*[A-Z])(?=\S*\d)[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?(?:\\n)?\W{0,8}$/;

/** Masks the body of a private key in consecutive lines, which may begin in the middle of one. */
export class KeyLines {
  #place: "outside" | "header" | "body" | "other block" = "outside";

  static mayBeIn(text: string): boolean {
    return /-----BEGIN |[A-Za-z0-9+/]{64}/.test(text);
  }

  mask(line: string): string {
    if (this.#place === "outside" && !KeyLines.mayBeIn(line)) return line;
    const begin = BEGIN.exec(line);
    if (begin || line.includes("-----END ")) {
      const isOpen = begin && line.lastIndexOf("-----END ") < begin.index;
      this.#place = !isOpen ? "outside" : begin[1]?.includes("PRIVATE KEY") ? "header" : "other block";
      return line.replace(INLINE, `$1${MASKED}`);
    }
    if (this.#place === "outside" && !FULL_LINE.test(line)) return line;
    const encoded = ENCODED.exec(line)?.[0] ?? "";
    const isLong = encoded.length >= 40;
    if (this.#place === "other block") {
      if (!isLong) this.#place = "outside";
      return line;
    }
    if (this.#place === "header" && !isLong) {
      if (!HEADER.test(line)) this.#place = "outside";
      return line;
    }
    // Only the last line of a key is short, and it is whole groups of four characters.
    this.#place = isLong ? "body" : "outside";
    const isLast = encoded.length > 0 && encoded.length % 4 === 0 && /[\d+/=]|[a-z][A-Z]/.test(encoded);
    return isLong || isLast || encoded.endsWith("=") ? line.replace(ENCODED, MASKED) : line;
  }
}
