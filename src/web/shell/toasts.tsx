import { store, useStore } from "../data/observable.ts";
import { Icon } from "../ui/icon.tsx";

interface Toast {
  id: number;
  success: string | undefined;
  remarks: string[];
}

const SHOWN = 3;
const LINE_MS = 5000;

const toasts = store<Toast[]>([]);
let count = 0;

const dismiss = (id: number) => toasts.set(toasts.get().filter((other) => other.id !== id));

export function toast(success: string | undefined, remarks: string[]): void {
  const id = ++count;
  toasts.set([...toasts.get(), { id, success, remarks }].slice(-SHOWN));
  setTimeout(() => dismiss(id), LINE_MS * (1 + remarks.length));
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {useStore(toasts).map(({ id, success, remarks }) => (
        <div class="toast" key={id}>
          <Icon name={success ? "passed" : "unavailable"} class={success ? "tone-good" : "tone-warn"} />
          <div class="grow">
            {success && <p>{success}</p>}
            {remarks.map((remark) => (
              <p key={remark} class="muted">
                {remark}
              </p>
            ))}
          </div>
          <button type="button" class="button quiet square" aria-label="Dismiss" onClick={() => dismiss(id)}>
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
