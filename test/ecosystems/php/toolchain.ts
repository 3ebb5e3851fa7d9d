export const PROBES = { phpunit: ["phpunit", "--version"], composer: ["sh", "-c", "command -v composer"] };
