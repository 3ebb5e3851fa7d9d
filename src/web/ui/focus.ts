// A card that changes its column is a new element, so the browser drops its focus.

/** Notes which card has the focus, and returns a function that restores the focus if it was dropped. */
export function rememberFocus(): () => void {
  const task = document.activeElement?.closest<HTMLElement>("[data-task]")?.dataset.task;
  return () => {
    if (task && !document.activeElement?.closest("main, header"))
      document.querySelector<HTMLElement>(`[data-task="${task}"] a`)?.focus();
  };
}

/** When the item that has the focus leaves a list, this gives the focus to the one that takes its place. */
export function keepFocusInList(list: HTMLElement): () => void {
  const items = () => [...list.querySelectorAll<HTMLElement>("[data-item]")];
  let focused: { item: HTMLElement; place: number } | undefined;
  function note({ target }: FocusEvent): void {
    const item = target instanceof Element && target.closest<HTMLElement>("[data-item]");
    focused = item ? { item, place: items().indexOf(item) } : undefined;
  }
  const observer = new MutationObserver(() => {
    if (!focused || focused.item.isConnected || document.activeElement !== document.body) return;
    const left = items();
    (left[focused.place] ?? left.at(-1))?.querySelector<HTMLElement>("a[href]")?.focus({ preventScroll: true });
  });
  observer.observe(list, { childList: true, subtree: true });
  list.addEventListener("focusin", note);
  return () => {
    observer.disconnect();
    list.removeEventListener("focusin", note);
  };
}
