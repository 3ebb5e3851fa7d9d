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

export function toast(success: string | undefined, remarks: string[]): void {
  const id = ++count;
  toasts.set([...toasts.get(), { id, success, remarks }].slice(-SHOWN));
  setTimeout(() => dismiss(id), LINE_MS * (1 + remarks.length));
}
