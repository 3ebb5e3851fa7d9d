import type { TaskStory } from "../../ledger/read/read-task.ts";
import type { StoryEntry } from "../../ledger/tasks/story.ts";
import { clip, plural } from "../../util/text/text.ts";
import { describeEvent } from "../../wording/story-text.ts";
import { callOf } from "../data/data-api.ts";
import { Avatar } from "../ui/badges.tsx";
import { Composer } from "../ui/composer.tsx";
import { Diff } from "../ui/diff-view.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { Fold, Section } from "../ui/ui.tsx";

function StoryItem({ entry }: { entry: StoryEntry }) {
  const { text, ...bare } = entry;
  const rewritten = entry.type === "edited" && entry.changes.find(({ field }) => field === "description");
  return (
    <li>
      <Avatar name={entry.by} />
      <div class="stack">
        <p class="told">
          <strong>
            <bdi>{entry.by}</bdi>
          </strong>{" "}
          <LinkedText text={describeEvent(bare, clip)} /> <Ago at={entry.at} />
        </p>
        {text && (
          <div class="panel said">
            <MarkdownView text={text} />
          </div>
        )}
        {rewritten && (
          <Fold summary="How the description changed">
            <Diff before={String(rewritten.from)} after={String(rewritten.to)} />
          </Fold>
        )}
      </div>
    </li>
  );
}

export function Story({ task, mayWrite, onAll }: { task: TaskStory; mayWrite: boolean; onAll(): void }) {
  const earlier = task.story_total - task.story.length;
  return (
    <Section title="Story">
      {earlier > 0 && task.more && (
        <button type="button" class="button quiet more" onClick={onAll}>
          Show {plural(earlier, "earlier event")}
        </button>
      )}
      <ol class="timeline">
        {task.story.map((entry, place) => (
          <StoryItem key={earlier + place} entry={entry} />
        ))}
      </ol>
      {mayWrite && (
        <Composer
          id={task.id}
          label="Write a note on this task"
          verb="Add note"
          callFor={(body) => callOf("add_task_note", { task: task.id, body })}
        />
      )}
    </Section>
  );
}
