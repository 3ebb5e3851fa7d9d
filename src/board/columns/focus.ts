import { useLayoutEffect } from "preact/hooks";

/** A card that changes its column is a new element. This has the focus follow it there. */
export function useFocusKept(cards: unknown): void {
  // Read while rendering, when the old element is still there.
  const task = document.activeElement?.closest<HTMLElement>("[data-task]")?.dataset.task;
  useLayoutEffect(() => {
    if (task && document.activeElement === document.body)
      document.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus();
  }, [cards, task]);
}
