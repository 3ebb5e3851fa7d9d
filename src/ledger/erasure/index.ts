// Removes a text or a name from the ledger and its history for good.

export const publicOperations = {
  erase: async () => (await import("./erase.ts")).erase,
};

export const internalOperations = {
  erase_file_lines: async () => (await import("./erase-file-lines.ts")).eraseFileLines,
};
