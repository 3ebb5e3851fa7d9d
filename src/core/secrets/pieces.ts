// A regular expression can run out of stack on a word of a few megabytes, so none is given more than a piece of a text.

export const PIECE_LENGTH = 256 * 1024;

/** Changes a text piece by piece. A piece ends with a line where it can, and else with a word or a value. */
export function inPieces(text: string, change: (piece: string) => string): string {
  let [changed, start] = ["", 0];
  while (text.length - start > PIECE_LENGTH) {
    const most = text.slice(start, start + PIECE_LENGTH);
    const length = ["\n", ",", " "].map((mark) => most.lastIndexOf(mark) + 1).find(Boolean) ?? PIECE_LENGTH;
    changed += change(most.slice(0, length));
    start += length;
  }
  return changed + change(text.slice(start));
}
