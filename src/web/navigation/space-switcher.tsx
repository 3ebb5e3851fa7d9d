import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect } from "preact/hooks";
import type { SpaceView } from "../../ledger/spaces/spaces.ts";
import { observable, useObservable } from "../data/observable.ts";
import { preferences } from "../data/storage.ts";
import { navigate, refAtPath, useAddress, withParams } from "./navigation.ts";

export interface Spaces {
  all: SpaceView[];
  current: string;
  /** The value for links: the current space's name, if there are several spaces. */
  param: string | undefined;
}

export const SpacesContext = createContext<Spaces>({ all: [], current: "", param: undefined });

export const useSpaces = (): Spaces => useContext(SpacesContext);

const pageSpace = observable<string | undefined>(undefined);

/** Makes the space of what a page shows the current one, for as long as that page is open. */
export function usePageSpace(space: string | undefined): void {
  useLayoutEffect(() => {
    if (space === undefined) return;
    pageSpace.set(space);
    return () => pageSpace.set(undefined);
  }, [space]);
}

/** Picks the first of these: the space of what the page shows, the URL's, the last one viewed, the ledger's default. */
export function useChosenSpace(all: SpaceView[]): Spaces {
  const inAddress = useAddress().searchParams.get("space");
  const named = useObservable(pageSpace) ?? inAddress;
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
  const path = refAtPath(pathname) ? "/board" : pathname;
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
