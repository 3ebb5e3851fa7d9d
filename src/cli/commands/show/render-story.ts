import type { StoryEntry } from "../../../ledger/tasks/story.ts";
import { indented } from "../../../util/text/escape.ts";
import { tell } from "../../../wording/story.ts";
import { localTime, type Screen, shortened } from "../../output/output.ts";

export function storyLines(story: readonly StoryEntry[], screen: Screen): string[] {
  const shorten = (text: string, length: number) => shortened(text, length, screen);
  return story.flatMap((entry) => {
    const [first, ...more] = indented(shorten(tell(entry, shorten), 240), "      ");
    return [`  ${screen.paint("dim", localTime(entry.at))}  ${entry.by} ${first?.trimStart()}`, ...more];
  });
}
