import type { Json } from "./json.ts";

// JSON Pointers, as in RFC 6901.

export const isPointer = (text: string): boolean => text === "" || (text.startsWith("/") && !/~([^01]|$)/.test(text));

export function stepsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function toPointer(steps: readonly (string | number)[]): string {
  return steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export const parentOf = (pointer: string): string => pointer.slice(0, Math.max(0, pointer.lastIndexOf("/")));

/** Names a pointer in a message. The root's pointer is empty, so it needs a word. */
export const pointerLabel = (pointer: string): string => pointer || "the root";

export const isIndex = (step: string): boolean => /^(0|[1-9]\d*)$/.test(step);

export function stepInto(value: Json | undefined, step: string): Json | undefined {
  if (Array.isArray(value)) return isIndex(step) ? value[Number(step)] : undefined;
  return typeof value === "object" && value !== null && Object.hasOwn(value, step) ? value[step] : undefined;
}

export const valueAt = (root: Json | undefined, pointer: string): Json | undefined =>
  stepsOf(pointer).reduce(stepInto, root);

/** Whether `inner` is `outer` or lies inside it. */
export const isWithinPointer = (inner: string, outer: string): boolean =>
  inner === outer || inner.startsWith(`${outer}/`);

export const overlaps = (a: string, b: string): boolean => isWithinPointer(a, b) || isWithinPointer(b, a);

/**
 * Returns a copy with `value` at the pointer, whose parent must exist. Undefined removes the value. The rest is shared.
 */
export function withValue(root: Json | undefined, pointer: string, value: Json | undefined): Json | undefined {
  const put = (node: Json | undefined, [step, ...rest]: string[]): Json | undefined => {
    if (step === undefined) return value;
    const child = put(stepInto(node, step), rest);
    if (Array.isArray(node)) return node.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]));
    if (child !== undefined) return { ...(node as object), [step]: child };
    return Object.fromEntries(Object.entries(node as object).filter(([key]) => key !== step));
  };
  return put(root, stepsOf(pointer));
}
