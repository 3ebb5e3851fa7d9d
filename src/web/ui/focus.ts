// A card that changes its column is a new element, so the browser drops its focus.

/** Notes the card that has the focus. The function that it returns gives it back, if it was dropped. */
export function holdFocus(): () => void {
  const task = document.activeElement?.closest<HTMLElement>("[data-task]")?.dataset.task;
  return () => {
    if (task && !document.activeElement?.closest("main, header"))
      document.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus();
  };
}
