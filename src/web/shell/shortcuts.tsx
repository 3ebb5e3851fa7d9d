import { useLayoutEffect } from "preact/hooks";
import { useMayWrite } from "../data/login.ts";
import { navigate, withParams } from "../navigation/navigation.ts";
import type { Spaces } from "../navigation/space-switcher.tsx";
import { NewTask } from "../task/task-form.tsx";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { MAIN_PAGES } from "./main-pages.ts";

const KEYS = [
  ["/", "Search"],
  ["c", "File a task"],
  ["j k", "Next and previous item"],
  ["h l", "Previous and next column"],
  ["a", "Approve"],
  ["r", "Reject or reopen"],
  ["x", "Dismiss"],
  ["s", "Select, to settle several at once"],
  ["A X", "Approve or dismiss those selected"],
  ["n p", "Next and previous in the review queue"],
  ["L", "Ask to land"],
  ["m", "Move the task"],
  ["e", "Edit the task"],
  ["?", "Show these keys"],
  ...MAIN_PAGES.map(({ key, name }) => [`g ${key}`, `Go to ${name}`]),
] as [string, string][];

export function ShortcutList() {
  return (
    <dl class="shortcuts">
      {KEYS.map(([keys, meaning]) => (
        <div key={keys}>
          <dt>{meaning}</dt>
          <dd>
            {keys.split(" ").map((key, place) => (
              <kbd key={place}>{key}</kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

// Pages opt in through their markup: `data-item` for what j and k visit, `data-lane` for a column of those, and
// `data-key` for a button that a key presses.

const all = (selector: string, within: ParentNode = document) => [...within.querySelectorAll<HTMLElement>(selector)];

function step(selector: string, by: number): void {
  const stops = all(selector);
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  stops[at < 0 ? 0 : at + by]?.querySelector<HTMLElement>("a[href]")?.focus();
}

function press(key: string): void {
  // A key presses a control of the item that has the focus, or else one that belongs to no item.
  const focused = document.activeElement?.closest("[data-item]");
  const controls = all(`[data-key="${key}"]`);
  const within = (item: Element | null | undefined) => controls.find((one) => one.closest("[data-item]") === item);
  (within(focused) ?? within(null))?.click();
}

const isTaken = ({ target, ctrlKey, metaKey, altKey }: KeyboardEvent) =>
  ctrlKey ||
  metaKey ||
  altKey ||
  (target instanceof Element && target.closest("input:not([type=checkbox]), textarea, select, dialog"));

export function useShortcuts({ current, param }: Spaces): void {
  const mayWrite = useMayWrite(current);
  useLayoutEffect(() => {
    const go = (path: string) => navigate(withParams(path, { space: param }));
    const acts: Record<string, () => void> = {
      "/": () => (location.pathname === "/search" ? all("input[type=search]")[0]?.focus() : go("/search")),
      c: () => mayWrite && openDialog(<NewTask />),
      j: () => step("[data-item]", 1),
      k: () => step("[data-item]", -1),
      l: () => step("[data-lane]:has([data-item])", 1),
      h: () => step("[data-lane]:has([data-item])", -1),
      ...Object.fromEntries([..."arxsAXnpLme"].map((key) => [key, () => press(key)])),
      "?": () =>
        openDialog(
          <Dialog title="Keys">
            <ShortcutList />
          </Dialog>,
        ),
      ...Object.fromEntries(MAIN_PAGES.map(({ key, path }) => [`g ${key}`, () => go(path)])),
    };
    let prefix = "";
    function onKey(event: KeyboardEvent): void {
      const act = isTaken(event) ? undefined : acts[prefix + event.key];
      prefix = !act && !isTaken(event) && event.key === "g" ? "g " : "";
      if (!act) return;
      event.preventDefault();
      // A key that is held down may move on, but must not settle one item after another.
      if (!event.repeat || "jkhl".includes(event.key)) act();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [param, mayWrite]);
}
