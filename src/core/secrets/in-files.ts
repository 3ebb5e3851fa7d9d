// Finds what is a secret only because of the file that it is in.

import { isDoubtfulFile, mayHoldCredentials } from "./credential-files.ts";
import { PIECE_LENGTH } from "./pieces.ts";

export const MASKED = "[masked secret]";

/** PKCS #1, #8 and #12, and SEC 1: a sequence that opens with its version. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: These are the format's bytes.
const DER_KEY = /^0(?:[\0-\x7f]|\x81.|\x82..)\x02\x01[\0\x01\x03][\x02\x040]/s;
const CONTROL = /(?![\t\n\r\f])\p{Cc}/u;

/** Whether it is a key that has no text, and so no part that can be shown. */
export const isBinaryKey = (path: string, text: string): boolean =>
  DER_KEY.test(text) || (mayHoldCredentials(path) && CONTROL.test(text));

/** Only the name before the first `=` counts, so that no value can hide its own end. */
const SECRET_SETTING =
  /^([^=]*?(?:(?<!always-)auth|authident|token|pass(?:word|wd|phrase)?|pwd|secret|key)["']?[ \t]*[=:][ \t]*)(?!\{\s*$)\S.*/i;
const LOGIN = /^([\w.@-]+:)(?!\/\/)\S+(?=\s*$)/;
const HOLE_OR_WORD = /\[masked [^\]]+\]|[^\s"',:=[\]]{6,}/g;
const ONLY_A_HOLE = /^["']?\[masked [^\]]+\]["',]*$/;

const couldBeKey = (word: string) =>
  !word.startsWith("[") && ((/\d/.test(word) && /[a-z]/i.test(word)) || /[a-z\d+]{16}/i.test(word));

/** Returns the function that masks this file's consecutive lines, once the filter for any text has. */
export function secretsInLinesOf(path: string): (line: string) => string {
  if (path === "" || !mayHoldCredentials(path)) return (line) => line;
  let [suspectsWords, isPublic] = [isDoubtfulFile(path), false];
  return (line) => {
    if (line.length > PIECE_LENGTH) return MASKED;
    if (line.startsWith("#!/")) suspectsWords = false;
    if (line.startsWith("-----")) isPublic = /^-----BEGIN .*(CERTIFICATE|PUBLIC KEY)/.test(line);
    const masked = line.replace(SECRET_SETTING, (all, name: string) =>
      ONLY_A_HOLE.test(all.slice(name.length)) ? all : name + MASKED,
    );
    if (!suspectsWords || isPublic) return masked;
    return masked.replace(LOGIN, `$1${MASKED}`).replace(HOLE_OR_WORD, (word) => (couldBeKey(word) ? MASKED : word));
  };
}
