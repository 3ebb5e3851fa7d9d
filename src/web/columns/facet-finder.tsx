import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { FIXED, useQuery } from "../data/use-query.ts";
import { setParams } from "../navigation/navigation.ts";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { QueryResult } from "../ui/load-states.tsx";

const SHOWN = 10;

/** Finds a label or an owner among more than a filter's list holds. */
export function FacetFinder({ facet, space }: { facet: "label" | "owner"; space: string }) {
  const [typed, setTyped] = useState("");
  const query = useQuery("board_facets", { space, containing: typed.trim() || undefined }, FIXED);
  // The answer may still be to an earlier keystroke.
  const found = (query.data?.[`${facet}s`] ?? [])
    .filter((value) => value.toLowerCase().includes(typed.trim().toLowerCase()))
    .slice(0, SHOWN);
  function choose(value: string | undefined): void {
    if (value === undefined) return;
    setParams({ [facet]: value });
    closeDialog();
  }
  return (
    <Dialog title={facet === "label" ? "Find a label" : "Find an owner"}>
      <Form onSubmit={() => choose(found[0])}>
        <Field label="Part of the name">
          <input
            maxLength={LIMITS.nameLength}
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </Field>
      </Form>
      <div class="menu">
        {found.map((value) => (
          <button type="button" key={value} onClick={() => choose(value)}>
            {value}
          </button>
        ))}
      </div>
      <QueryResult query={query}>
        {(facets) => (
          <p class="muted" role="status">
            {found.length} of {facets[`${facet}s_total`].toLocaleString()} that match
          </p>
        )}
      </QueryResult>
    </Dialog>
  );
}
