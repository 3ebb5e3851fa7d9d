import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { SpaceView } from "../../ledger/spaces/spaces.ts";
import { preferences } from "../data/storage.ts";
import { navigate, useAddress, withParams } from "./navigation.ts";

export interface Spaces {
  all: SpaceView[];
  current: string;
  /** The value for links: the current space's name, if there are several spaces. */
  param: string | undefined;
}

export const SpacesContext = createContext<Spaces>({ all: [], current: "", param: undefined });

export const useSpaces = (): Spaces => useContext(SpacesContext);

/** Picks the space that the URL names, or else the last one viewed, or else the ledger's default. */
export function useChosenSpace(all: SpaceView[]): Spaces {
  const named = useAddress().searchParams.get("space");
  const last = preferences.read("space");
  const usual = all.find(({ space }) => space === last) ?? all.find(({ current }) => current) ?? all[0];
  const current = named ?? usual?.space ?? "main";
  useEffect(() => {
    if (named) preferences.write("space", named);
  }, [named]);
  return { all, current, param: all.length > 1 ? current : undefined };
}

export function SpaceSwitcher() {
  const { all, current } = useSpaces();
  const { pathname } = useAddress();
  if (all.length < 2) return null;
  // A detail page belongs to one space, so switching the space goes to the board.
  const path = pathname.lastIndexOf("/") > 0 ? "/board" : pathname;
  return (
    <select
      class="space-switcher"
      aria-label="Space"
      value={current}
      onChange={({ currentTarget }) => navigate(withParams(path, { space: currentTarget.value }))}
    >
      {all.map(({ space }) => (
        <option key={space}>{space}</option>
      ))}
    </select>
  );
}
