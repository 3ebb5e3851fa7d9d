import type { Verdict } from "../../core/verdict/verdict.ts";
import { useQuery } from "../data/use-query.ts";
import { setParams, useAddress } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { SearchField } from "../ui/search-field.tsx";

export function useFilters() {
  const { searchParams } = useAddress();
  const param = (name: string) => searchParams.get(name) || undefined;
  const verdict = (Object.keys(VERDICT_APPEARANCES) as Verdict[]).find((known) => known === param("verdict"));
  const narrowing = { text: param("q"), label: param("label"), owner: param("owner"), verdict };
  return { narrowing, isNarrowed: Object.values(narrowing).some(Boolean), showsAll: param("columns") === "all" };
}

const clearFilters = (): void => setParams({ q: null, label: null, owner: null, verdict: null });

interface ChoiceProps {
  param: string;
  label: string;
  value: string | undefined;
  options: [value: string, word: string][];
}

function Choice({ param, label, value = "", options }: ChoiceProps) {
  // The URL may name a value that no task has any more.
  const all = value === "" || options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <select
      aria-label={label}
      class={value && "chosen"}
      value={value}
      onChange={({ currentTarget }) => setParams({ [param]: currentTarget.value })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {all.map(([option, word]) => (
        <option key={option} value={option}>
          {word}
        </option>
      ))}
    </select>
  );
}

export function Filters() {
  const { narrowing, isNarrowed, showsAll } = useFilters();
  const { data } = useQuery("board_facets", { space: useSpaces().current }, ({ type }) =>
    ["created", "edited", "started"].includes(type),
  );
  const plain = (values: string[] = []) => values.map((value): [string, string] => [value, value]);
  return (
    <div class="row filters">
      <SearchField label="Filter tasks" />
      <Choice
        param="owner"
        label="Owner"
        value={narrowing.owner}
        options={[["open", "Nobody"], ...plain(data?.owners)]}
      />
      <Choice param="label" label="Label" value={narrowing.label} options={plain(data?.labels)} />
      <Choice
        param="verdict"
        label="Verdict"
        value={narrowing.verdict}
        options={Object.entries(VERDICT_APPEARANCES).map(([verdict, { word }]) => [verdict, word])}
      />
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
