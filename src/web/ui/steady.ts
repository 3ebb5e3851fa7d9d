// A control that has just appeared or moved takes no click, since that click was aimed at whatever was there before.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Longer than a double click, and shorter than it takes to read a row. */
const UNSTEADY_MS = 600;

const timers = new WeakMap<Element, ReturnType<typeof setTimeout>>();

function suspend(controls: Element): void {
  controls.setAttribute("aria-disabled", "true");
  clearTimeout(timers.get(controls));
  timers.set(
    controls,
    setTimeout(() => controls.removeAttribute("aria-disabled"), UNSTEADY_MS),
  );
}

function swallow(event: Event): void {
  if (!(event.target instanceof Element && event.target.closest("[data-decides][aria-disabled]"))) return;
  // Opening a dialog settles nothing, and the dialog names what it is about.
  if (event.target.closest("[aria-haspopup]")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Watches each `data-decides` within an element. Its value names what it decides on, so a change of that counts too. */
export function useSteady<Root extends HTMLElement>(): RefObject<Root | null> {
  const root = useRef<Root>(null);
  useLayoutEffect(() => {
    const within = root.current;
    if (!within) return;
    const places = new WeakMap<Element, string>();
    function measure(): void {
      for (const controls of within?.querySelectorAll<HTMLElement>("[data-decides]") ?? []) {
        const place = `${controls.offsetTop} ${controls.dataset.decides}`;
        if (places.get(controls) !== place) suspend(controls);
        places.set(controls, place);
      }
    }
    const observer = new MutationObserver(measure);
    observer.observe(within, {
      childList: true,
      subtree: true,
      characterData: true,
      attributeFilter: ["data-decides"],
    });
    within.addEventListener("click", swallow, true);
    measure();
    return () => {
      observer.disconnect();
      within.removeEventListener("click", swallow, true);
    };
  }, []);
  return root;
}
