import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component, and that components can follow. */
export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  /** Returns the function that stops listening. */
  listen(listener: (value: Value) => void): () => void;
}

export function store<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<(value: Value) => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of [...listeners]) listener(value);
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export function useStore<Value>(source: Store<Value>): Value {
  const [, setSeen] = useState(source.get());
  useLayoutEffect(() => {
    setSeen(source.get());
    return source.listen(setSeen);
  }, [source]);
  return source.get();
}
