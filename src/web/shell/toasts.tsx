import { useObservable } from "../data/observable.ts";
import { dismiss, toasts } from "../data/toast.ts";
import { Icon } from "../ui/icon.tsx";
import { LinkedText } from "../ui/ref-links.tsx";

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {useObservable(toasts).map(({ id, success, remarks }) => (
        <div class="toast" key={id}>
          <Icon name={success ? "passed" : "unavailable"} class={success ? "tone-good" : "tone-warn"} />
          <div class="grow">
            {success && (
              <p>
                <LinkedText text={success} />
              </p>
            )}
            {remarks.map((remark) => (
              <p key={remark} class="muted">
                <LinkedText text={remark} />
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
