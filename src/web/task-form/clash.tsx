import { Icon } from "../ui/icon.tsx";
import type { FieldName } from "./edits.ts";

interface ClashProps {
  name: FieldName;
  theirs: string;
  /** Without a value, the person keeps their own. */
  onChoose(value?: string): void;
}

/** Says that someone else has changed a field which the person has also typed in. */
export function Clash({ name, theirs, onChoose }: ClashProps) {
  const choice = (label: string, value?: string) => (
    <button
      type="button"
      class="button"
      onClick={({ currentTarget }) => {
        // This button is about to go, and the focus would leave the form with it.
        currentTarget.form?.querySelector<HTMLElement>("[type=submit]")?.focus();
        onChoose(value);
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="callout tone-warn clash" role="alert" tabIndex={-1}>
      <Icon name="unavailable" />
      <div>
        <p>
          Someone else has {theirs ? "changed" : "removed"} the {name} since you began to edit it
          {theirs ? ". It is now:" : "."}
        </p>
        {theirs && <blockquote>{name === "priority" ? `P${theirs}` : theirs}</blockquote>}
        <div class="row">
          {choice("Take theirs", theirs)}
          {choice("Keep mine")}
        </div>
      </div>
    </div>
  );
}
