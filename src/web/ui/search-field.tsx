import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { setParams, useAddress } from "../navigation/navigation.ts";
import { Icon } from "./icon.tsx";

const PAUSE_MS = 200;

/** Updates the URL's `q` whenever typing pauses. The down arrow moves to the first result. */
export function SearchField({ label, takesFocus }: { label: string; takesFocus?: boolean }) {
  const q = useAddress().searchParams.get("q") ?? "";
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) input.current?.focus();
  }, [takesFocus]);
  useEffect(() => {
    if (typed === undefined) return undefined;
    const pause = setTimeout(() => {
      setParams({ q: typed });
      setTyped((latest) => (latest === typed ? undefined : latest));
    }, PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed]);
  return (
    <div class="search-field">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={LIMITS.queryLength}
        value={typed ?? q}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown") return;
          event.preventDefault();
          document.querySelector<HTMLElement>("[data-item] a")?.focus();
        }}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
    </div>
  );
}
