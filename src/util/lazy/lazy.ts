// Tables whose values load when they are asked for.

/** Loads a value, usually through `import()`, so that only the commands that use it pay for it. */
export type Lazy<T> = () => Promise<T>;

export type Loaded<Table extends Record<string, Lazy<unknown>>> = {
  [Name in keyof Table]: Awaited<ReturnType<Table[Name]>>;
};

export async function loadAll<Table extends Record<string, Lazy<unknown>>>(table: Table): Promise<Loaded<Table>> {
  const entries = Object.entries(table).map(async ([name, load]) => [name, await load()]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Computes a value when it is first asked for. */
export function once<T>(compute: () => T): () => T {
  let computed: { value: T } | undefined;
  return () => {
    computed ??= { value: compute() };
    return computed.value;
  };
}
