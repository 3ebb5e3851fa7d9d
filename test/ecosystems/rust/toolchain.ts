export const PROBES = { cargo: ["cargo", "--version"] };
