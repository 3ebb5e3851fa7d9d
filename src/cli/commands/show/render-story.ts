import type { StoryEntry } from "../../../ledger/tasks/story.ts";
import { indented } from "../../../util/text/escape.ts";
import { describeEvent } from "../../../wording/story-text.ts";
import { localTime, type Screen, shorten } from "../../output/output.ts";

export function storyLines(story: readonly StoryEntry[], screen: Screen): string[] {
  const cut = (text: string, length: number) => shorten(text, length, screen);
  return story.flatMap((entry) => {
    const [first, ...more] = indented(cut(describeEvent(entry, cut), 240), "      ");
    return [`  ${screen.paint("dim", localTime(entry.at))}  ${entry.by} ${first?.trimStart()}`, ...more];
  });
}
