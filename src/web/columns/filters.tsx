import { useState } from "preact/hooks";
import type { Verdict } from "../../core/verdict/verdict.ts";
import type { HandoffFilter } from "../../ledger/board/columns.ts";
import { useQuery } from "../data/use-query.ts";
import { setParams, useAddress } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { FacetFinder } from "./facet-finder.tsx";

const HANDOFF_WORDS: Record<HandoffFilter, string> = { cautions: "With cautions", waived: "Waived", landed: "Landed" };

export function useFilters() {
  const { searchParams } = useAddress();
  const param = (name: string) => searchParams.get(name) || undefined;
  const verdict = (Object.keys(VERDICT_APPEARANCES) as Verdict[]).find((known) => known === param("verdict"));
  const handoff = (Object.keys(HANDOFF_WORDS) as HandoffFilter[]).find((known) => known === param("handoff"));
  const narrowing = { text: param("q"), label: param("label"), owner: param("owner"), verdict, handoff };
  return { narrowing, isNarrowed: Object.values(narrowing).some(Boolean), showsAll: param("columns") === "all" };
}

const clearFilters = (): void => setParams({ q: null, label: null, owner: null, verdict: null, handoff: null });

interface ChoiceProps {
  param: string;
  label: string;
  value: string | undefined;
  options: [value: string, word: string][];
  /** The options that are not listed, and how to reach them. */
  rest?: { count: number; find(): void } | undefined;
}

/** No name has a line break. */
const FIND = "\nfind";

function Choice({ param, label, value = "", options, rest }: ChoiceProps) {
  // The URL may name a value that no task has any more.
  const all = value === "" || options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <select
      aria-label={label}
      class={value && "chosen"}
      value={value}
      onChange={({ currentTarget }) => {
        if (currentTarget.value !== FIND) return setParams({ [param]: currentTarget.value });
        currentTarget.value = value;
        rest?.find();
      }}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {all.map(([option, word]) => (
        <option key={option} value={option}>
          {word}
        </option>
      ))}
      {rest && rest.count > 0 && <option value={FIND}>Find among {rest.count.toLocaleString()} more…</option>}
    </select>
  );
}

export function Filters() {
  const { narrowing, isNarrowed, showsAll } = useFilters();
  // Only a phone folds them away, where they would take a third of the screen.
  const [isOpen, setOpen] = useState(false);
  const chosen = Object.values({ ...narrowing, text: undefined }).filter(Boolean).length;
  const space = useSpaces().current;
  const { data } = useQuery("board_facets", { space }, ({ type }) =>
    ["created", "edited", "started", "imported"].includes(type),
  );
  const restOf = (facet: "label" | "owner") =>
    data && {
      count: data[`${facet}s_total`] - data[`${facet}s`].length,
      find: () => openDialog(<FacetFinder facet={facet} space={space} />),
    };
  const plain = (values: string[] = []) => values.map((value): [string, string] => [value, value]);
  return (
    <div class={isOpen ? "row filters" : "row filters folded"}>
      <SearchField label="Filter tasks" />
      <button
        type="button"
        class={chosen > 0 ? "button unfold chosen" : "button unfold"}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        Filters{chosen > 0 && ` (${chosen})`}
      </button>
      <Choice
        param="owner"
        label="Owner"
        value={narrowing.owner}
        options={[["open", "Nobody"], ...plain(data?.owners)]}
        rest={restOf("owner")}
      />
      <Choice
        param="label"
        label="Label"
        value={narrowing.label}
        options={plain(data?.labels)}
        rest={restOf("label")}
      />
      <Choice
        param="verdict"
        label="Verdict"
        value={narrowing.verdict}
        options={Object.entries(VERDICT_APPEARANCES).map(([verdict, { word }]) => [verdict, word])}
      />
      <Choice param="handoff" label="Handoff" value={narrowing.handoff} options={Object.entries(HANDOFF_WORDS)} />
      {isNarrowed && (
        <button type="button" class="button quiet" onClick={clearFilters}>
          Clear
        </button>
      )}
      <label class="row muted push">
        <input type="checkbox" checked={showsAll} onChange={() => setParams({ columns: showsAll ? null : "all" })} />
        Failed and cancelled
      </label>
    </div>
  );
}
