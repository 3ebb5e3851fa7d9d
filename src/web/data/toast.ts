import { observable } from "./observable.ts";

interface Toast {
  id: number;
  success: string | undefined;
  remarks: string[];
}

const SHOWN = 3;

const LINE_MS = 5000;

export const toasts = observable<Toast[]>([]);

let count = 0;

export const dismiss = (id: number) => toasts.set(toasts.get().filter((other) => other.id !== id));

/** A toast stays while it is pointed at or has the focus, so that its link can be reached. */
function expire(id: number): void {
  if (document.querySelector(".toasts:is(:hover, :focus-within)")) setTimeout(() => expire(id), LINE_MS);
  else dismiss(id);
}

export function toast(success: string | undefined, remarks: string[]): void {
  const id = ++count;
  toasts.set([...toasts.get(), { id, success, remarks }].slice(-SHOWN));
  setTimeout(() => expire(id), LINE_MS * (1 + remarks.length));
}
