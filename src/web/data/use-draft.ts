import { useReducer } from "preact/hooks";
import { drafts } from "./storage.ts";

export interface FormDraft<Fields> {
  values: Fields;
  /** The props that tie a field's control to the draft. */
  bind(field: keyof Fields): { value: string; onInput(event: { currentTarget: { value: string } }): void };
  set(edits: Partial<Fields>): void;
  discard(): void;
}

/**
 * A form's fields, which survive a closed dialog, a reload and a lost session until they are discarded. `key` names all
 * that decides where the form writes, such as its space.
 */
export function useDraft<Fields extends Record<string, string>>(key: string, initial: Fields): FormDraft<Fields> {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const stored = (): Partial<Fields> => JSON.parse(drafts.read(key) ?? "{}");
  const values = { ...initial, ...stored() };
  function set(edits: Partial<Fields>): void {
    drafts.write(key, JSON.stringify({ ...stored(), ...edits }));
    redraw(undefined);
  }
  return {
    values,
    set,
    bind: (field) => ({
      value: values[field] ?? "",
      onInput: ({ currentTarget: { value } }) => set({ [field]: value } as Partial<Fields>),
    }),
    discard() {
      drafts.write(key, null);
      redraw(undefined);
    },
  };
}
