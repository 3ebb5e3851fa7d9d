export const PROBES = { go: ["go", "version"] };
