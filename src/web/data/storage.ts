// A browser may refuse storage, or run out of it. The board then still works, but remembers nothing.

function safeStorage(area: () => Storage) {
  function attempt<Result>(use: (storage: Storage) => Result): Result | null {
    try {
      return use(area());
    } catch {
      return null;
    }
  }
  return {
    read: (key: string) => attempt((storage) => storage.getItem(`vouch:${key}`)),
    write: (key: string, value: string | null) =>
      void attempt((storage) =>
        value === null ? storage.removeItem(`vouch:${key}`) : storage.setItem(`vouch:${key}`, value),
      ),
    clear: () => void attempt((storage) => storage.clear()),
  };
}

export const preferences = safeStorage(() => localStorage);

/** Drafts are kept for this tab only, since they may be restricted text. */
export const drafts = safeStorage(() => sessionStorage);
