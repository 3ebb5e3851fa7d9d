// The format of the `apply_patch` tool, which several harnesses give to OpenAI's models.

const HEADER = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)$/gm;

export const patchedPaths = (patch = ""): string[] => [...patch.matchAll(HEADER)].map(([, , path = ""]) => path.trim());

/** The tools that a definition must declare for this patch. */
export const patchAliases = (patch = ""): string[] =>
  [...patch.matchAll(HEADER)].map(([, verb]) => (verb === "Add" ? "Write" : "Edit"));
