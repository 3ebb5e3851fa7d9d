// The page's address, and the space that is chosen.

import { useEffect } from "preact/hooks";
import { tryRef } from "../../core/input/refs.ts";
import { observable, useObservable } from "../data/observable.ts";

const here = () => new URL(location.href);

const address = observable(here());

export const useAddress = (): URL => useObservable(address);

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(here());
}

type Params = Record<string, string | null | undefined>;

/** Adds to a path those parameters that have a value. */
export function withParams(path: string, params: Params): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  return query.size > 0 ? `${path}?${query}` : path;
}

/** Changes the address's parameters in place, so that Back leaves the page rather than undoing each keystroke. */
export function setParams(params: Params): void {
  const { pathname, searchParams } = here();
  navigate(withParams(pathname, { ...Object.fromEntries(searchParams), ...params }), { replace: true });
}

/** Makes plain clicks on the board's own links change the page without reloading. */
export function followLinks(): void {
  addEventListener("popstate", () => address.set(here()));
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const href = link?.getAttribute("href");
    const isPlain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!isPlain || !href?.startsWith("/") || link?.hasAttribute("download")) return;
    event.preventDefault();
    navigate(href);
  });
}

const FOLDERS = {
  task: "tasks",
  note: "notes",
  msg: "messages",
  chronicle: "chronicle",
  asset: "assets",
  run: "runs",
  report: "reports",
  session: "sessions",
} as const;

export type PageType = keyof typeof FOLDERS;

/** The path of an id's page. It is undefined for an id without one, such as a file of the repository. */
export function pagePathOf(id: string): string | undefined {
  const ref = tryRef(id);
  if (ref?.id === undefined) return undefined;
  return `/${FOLDERS[ref.type]}/${ref.type === "task" ? "T-" : ""}${ref.id}`;
}

/** Finds the type and id that a page's path stands for. */
export function refAtPath(path: string): { type: PageType; id: string } | undefined {
  const [, folder, number] = /^\/(\w+)\/(?:T-)?(\d{1,9})$/.exec(path) ?? [];
  const type = (Object.keys(FOLDERS) as PageType[]).find((known) => FOLDERS[known] === folder);
  return type && { type, id: type === "task" ? `T-${number}` : `${type}:${number}` };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Vouch`;
  }, [title]);
}
