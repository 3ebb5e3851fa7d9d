import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component, and that components can follow. */
export interface Observable<Value> {
  get(): Value;
  set(value: Value): void;
  /** Returns a function that removes the listener. */
  listen(listener: (value: Value) => void): () => void;
}

export function observable<Value>(initial: Value): Observable<Value> {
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

export function useObservable<Value>(source: Observable<Value>): Value {
  const [, setSeen] = useState(source.get());
  useLayoutEffect(() => {
    setSeen(source.get());
    return source.listen(setSeen);
  }, [source]);
  return source.get();
}
