// A card that changes its column is a new element, so the browser drops its focus.

/** Notes which card has the focus, and returns a function that restores the focus if it was dropped. */
export function rememberFocus(): () => void {
  const task = document.activeElement?.closest<HTMLElement>("[data-task]")?.dataset.task;
  return () => {
    if (task && !document.activeElement?.closest("main, header"))
      document.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus();
  };
}
