import type { Caution } from "../../../core/verdict/caution.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { type Screen, shorten } from "../../output/output.ts";

const SHOWN = 12;

export function cautionLines(cautions: readonly Caution[], screen: Screen): string[] {
  const { paint, full } = screen;
  const shown = full ? cautions : cautions.slice(0, SHOWN);
  const lines = shown.map(({ path, line, message }) => {
    const place = path !== null && paint("bold", line ? `${path}:${line}` : path);
    return `  ${paint("yellow", "!")} ${joined([place, shorten(message, 300, screen)])}`;
  });
  const rest = cautions.length - shown.length;
  return rest > 0 ? [...lines, paint("dim", `    … and ${plural(rest, "more caution")}: --json`)] : lines;
}
