// A browser may refuse storage, or run out of it. The board then still works, but remembers nothing past a reload.

function safeStorage(area: () => Storage) {
  const unsaved = new Map<string, string | null>();

  function attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(area());
    } catch {
      return undefined;
    }
  }

  return {
    read: (key: string): string | null =>
      (unsaved.has(key) ? unsaved.get(key) : attempt((storage) => storage.getItem(`vouch:${key}`))) ?? null,
    write(key: string, value: string | null): void {
      unsaved.set(key, value);
      attempt((storage) => {
        if (value === null) storage.removeItem(`vouch:${key}`);
        else storage.setItem(`vouch:${key}`, value);
        unsaved.delete(key);
      });
    },
    clear(): void {
      unsaved.clear();
      attempt((storage) => storage.clear());
    },
  };
}

/** Shared by all the board's tabs. */
export const preferences = safeStorage(() => localStorage);

/** Drafts are kept for this tab only, since they may be restricted text. */
export const drafts = safeStorage(() => sessionStorage);

/** A value that no other has. `crypto.randomUUID` is missing on plain HTTP. */
export const randomKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");
