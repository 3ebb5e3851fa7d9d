export const PROBES = { make: ["make", "--version"] };
