import { useRef, useState } from "preact/hooks";
import type { TaskStatus } from "../../core/task/task.ts";

/** Where someone is on the board. */
interface Place {
  /** The space and the filters. */
  view: string;
  sizes: Partial<Record<TaskStatus, number>>;
  /** Keyed by the `data-scrolls` of each element that was scrolled. */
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
  return {
    sizes: place.sizes,
    resize(status: TaskStatus, size: number) {
      place.sizes = { ...place.sizes, [status]: size };
      setSizes(place.sizes);
    },
    noteScroll({ target }: Event) {
      const { dataset, scrollLeft: left, scrollTop: top } = target as HTMLElement;
      if (dataset.scrolls && shown.current === place) place.scrolls[dataset.scrolls] = { left, top };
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

function restore({ scrolls, task }: Place, lanes: Element): void {
  for (const element of document.querySelectorAll<HTMLElement>("[data-scrolls]"))
    element.scrollTo(scrolls[element.dataset.scrolls ?? ""] ?? { left: 0, top: 0 });
  if (!scrolls.lanes) lanes.querySelector(".lane:has(.card)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (task && document.activeElement?.matches("main, body"))
    lanes.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus({ preventScroll: true });
}
