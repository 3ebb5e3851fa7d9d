import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TaskStatus } from "../../core/task/task.ts";

/** Where someone is on the board. */
interface Place {
  /** The space and the filters. */
  view: string;
  sizes: Partial<Record<TaskStatus, number>>;
  /** Keyed by the `data-scrolls` of each element that scrolls. */
  scrolls: Record<string, { left: number; top: number }>;
  /** The card that last had the focus. */
  task?: string | undefined;
}

let last: Place | undefined;

/** Keeps the board's place while other pages are open. Another space or filter starts from the top. */
export function usePlace(view: string) {
  if (last?.view !== view) last = { view, sizes: {}, scrolls: {} };
  const place = last;
  const shown = useRef<Place | null>(null);
  const [, setSizes] = useState(place.sizes);
  // Scroll events come a frame late, so the positions are read when the page is left.
  useLayoutEffect(() => () => shown.current && noteScrolls(shown.current), []);
  return {
    sizes: place.sizes,
    resize(status: TaskStatus, size: number) {
      place.sizes = { ...place.sizes, [status]: size };
      setSizes(place.sizes);
    },
    noteFocus({ target }: Event) {
      place.task = (target as HTMLElement).closest<HTMLElement>("[data-task]")?.dataset.task;
    },
    /** Call this whenever cards have arrived. It acts on the first of each view. */
    show() {
      const lanes = document.querySelector(".lanes");
      if (!lanes || shown.current === place) return;
      shown.current = place;
      restore(place, lanes);
    },
  };
}

const scrollers = () => document.querySelectorAll<HTMLElement>("[data-scrolls]");

function noteScrolls({ scrolls }: Place): void {
  for (const { dataset, scrollLeft: left, scrollTop: top } of scrollers())
    scrolls[dataset.scrolls ?? ""] = { left, top };
}

function restore({ scrolls, task }: Place, lanes: Element): void {
  for (const element of scrollers()) element.scrollTo(scrolls[element.dataset.scrolls ?? ""] ?? { left: 0, top: 0 });
  if (!scrolls.lanes) lanes.querySelector(".lane:has(.card)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (task && document.activeElement?.matches("main, body"))
    lanes.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus({ preventScroll: true });
}
