import { MentionField } from "../readers/mention-field.tsx";
import { useReaders } from "../readers/readers.tsx";
import type { StatusMove } from "./status-moves.ts";

interface MoveWordsProps {
  task: string;
  move: StatusMove;
  isRequired: boolean;
  draft: { values: { words: string }; set(values: { words: string }): void };
}

/** The text that goes with a move. An `@name` in it is a mention, except in a handoff. */
export function MoveWords({ task, move: { words, isHandoff }, isRequired, draft }: MoveWordsProps) {
  const readers = useReaders({ id: task });
  if (!words) return null;
  return (
    <div class="field">
      <span>
        {words.label} {!isRequired && <span class="help">optional</span>}
      </span>
      <MentionField
        label={words.label}
        placeholder=""
        isRequired={isRequired}
        readers={isHandoff ? undefined : readers}
        value={draft.values.words}
        onChange={(text) => draft.set({ words: text })}
      />
    </div>
  );
}
