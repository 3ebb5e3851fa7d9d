// The one filter for secrets. It knows them by their form, and by the values of variables that hold them.

import { once } from "../../util/lazy/lazy.ts";
import { VouchError } from "../errors/errors.ts";
import { mayHoldCredentials } from "./credential-files.ts";
import { secretsByForm } from "./forms.ts";
import { isBinaryKey, MASKED, secretsInLinesOf } from "./in-files.ts";
import { inPieces } from "./pieces.ts";
import { hasUnusualWord, isPlainWord, SHORTEST_SECRET } from "./plain-words.ts";
import { KeyLines } from "./private-keys.ts";
import { replacerOf, type Secrets } from "./variables.ts";

/** No form of secret is longer, but for a private key, which is also known by its beginning. */
const LONGEST_FORM = 512;

export class SecretMask {
  readonly #known: () => Secrets;
  readonly #everywhere = once(() => replacerOf(this.#known()));
  readonly #inProse = once(() => replacerOf(new Map([...this.#known()].filter(([value]) => !isPlainWord(value)))));

  /** `known` is called when it is first needed, since it may read files. */
  constructor(known: () => Secrets = () => new Map()) {
    this.#known = once(known);
  }

  /** The length of the longest secret. */
  get longest(): number {
    return Math.max(LONGEST_FORM, ...[...this.#known().keys()].map(({ length }) => length));
  }

  /** For commands and what they print. */
  readonly mask = (text: string): string => (text.length < SHORTEST_SECRET ? text : byForm(this.#everywhere()(text)));

  /** For what people write. A password that is a plain word is left, since the text may mean the word. */
  readonly maskProse = (text: string): string => (hasUnusualWord(text) ? byForm(this.#inProse()(text)) : text);

  /** A refusal may quote a file, a command line, or what a program printed. */
  maskRefusal(error: VouchError): VouchError {
    return Object.assign(error, { message: this.maskProse(error.message), hint: this.maskProse(error.hint) });
  }

  /** Returns the function that masks consecutive lines, so that it can follow a private key through them. */
  lines(path = ""): (line: string) => string {
    const [keys, inFile] = [new KeyLines(), secretsInLinesOf(path)];
    return (line) => inFile(this.mask(inPieces(line, (piece) => keys.mask(piece))));
  }

  /** For the whole of a file, whose name may make more of it a secret. */
  maskFile(path: string, text: string): string {
    if (isBinaryKey(path, text)) return MASKED;
    return mayHoldCredentials(path) ? byLine(this.mask(text), secretsInLinesOf(path)) : this.mask(text);
  }

  /** For a user's file that Vouch would write back, where a masked copy would take the secret's place. */
  refuseIn(text: string, name: string): void {
    const masked = this.maskProse(text).split("\n");
    const line = text.split("\n").findIndex((one, index) => one !== masked[index]) + 1;
    if (line === 0) return;
    const hint = "Take it out of the file, and name the variable that holds it instead.";
    throw new VouchError("invalid_input", `${name} has a secret on line ${line}, which Vouch must not copy.`, hint);
  }
}

const byLine = (text: string, change: (line: string) => string) =>
  text
    .split("\n")
    .map((line) => line && change(line))
    .join("\n");

function byForm(text: string): string {
  const keys = new KeyLines();
  const mayHoldKey = KeyLines.mayBeIn(text);
  return inPieces(text, (piece) =>
    secretsByForm(mayHoldKey ? byLine(piece, (line) => keys.mask(line)) : piece, (name) => `[masked ${name}]`),
  );
}
