import { useState } from "preact/hooks";
import { drafts } from "./storage.ts";

export interface FormDraft<Fields> {
  values: Fields;
  /** The props that tie a field's control to the draft. */
  bind(field: keyof Fields): { value: string; onInput(event: { currentTarget: { value: string } }): void };
  discard(): void;
}

/** A form's text, which survives a closed dialog, a reload and a lost session until it is discarded. */
export function useDraft<Fields extends Record<string, string>>(key: string, initial: Fields): FormDraft<Fields> {
  const [edits, setEdits] = useState<Partial<Fields>>(() => JSON.parse(drafts.read(key) ?? "{}"));
  const values = { ...initial, ...edits };
  return {
    values,
    bind: (field) => ({
      value: values[field] ?? "",
      onInput({ currentTarget: { value } }) {
        setEdits((earlier) => {
          const next = { ...earlier, [field]: value };
          drafts.write(key, JSON.stringify(next));
          return next;
        });
      },
    }),
    discard() {
      drafts.write(key, null);
      setEdits({});
    },
  };
}
