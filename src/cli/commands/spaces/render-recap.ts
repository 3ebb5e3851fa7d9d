import type { Recap } from "../../../ledger/recap/recap.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { localTime, type Rendering, type Screen, shorten } from "../../output/output.ts";

const behind = (changes: number, { paint }: Screen) =>
  changes > 0 && paint("yellow", `(${plural(changes, "change")} since)`);

export function recapTitle({ written }: Recap): string {
  return written
    ? `Recap by ${written.model}, ${localTime(written.at)}: a model's words, not proof`
    : "Recap from the facts";
}

/** `length` limits each card. The recap itself may be four times as long. */
export function recapLines(recap: Recap, length: number, screen: Screen): string[] {
  const since = behind(recap.changes_since, screen);
  return [
    ...indented(shorten(recap.text, 4 * length, screen)),
    ...(since ? [`  ${since}`] : []),
    ...recap.cards.flatMap(({ id, title, text, changes_since }, index) => [
      ...(index === 0 ? [""] : []),
      joined([`  ${id}`, shorten(title, 60, screen), behind(changes_since, screen)]),
      ...(text ? indented(shorten(text, length, screen), "    ") : []),
    ]),
  ];
}

export function renderRecap(recap: Recap, screen: Screen): Rendering {
  return {
    lines: [joined([screen.paint("bold", recap.space), recapTitle(recap)]), ...recapLines(recap, 500, screen)],
    next: `vouch space ${recap.changes_since > 0 ? "summarize" : "context"} ${recap.space}`,
  };
}
