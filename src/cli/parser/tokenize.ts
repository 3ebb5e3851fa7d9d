import type { Flag } from "../command-spec/flags.ts";

export type Token = { index: number } & (
  | { kind: "positional"; value: string }
  | { kind: "terminator" }
  | { kind: "flag"; spelling: string; value: string | undefined; isInline: boolean }
);

/**
 * Splits arguments as `util.parseArgs` would, which takes longer to load than a command takes to query the ledger.
 * With `dashedWords`, an argument with one dash and several letters is a positional.
 */
export function tokenize(
  args: readonly string[],
  flags: readonly Pick<Flag, "spellings" | "value">[],
  dashedWords = false,
): Token[] {
  const find = (spelling: string) => flags.find(({ spellings }) => spellings.includes(spelling));
  const tokens: Token[] = [];
  let isTerminated = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const flag = (spelling: string, inline: string | undefined) => {
      const at = index;
      const value = inline ?? (find(spelling)?.value ? args[++index] : undefined);
      tokens.push({ kind: "flag", index: at, spelling, value, isInline: inline !== undefined });
    };
    if (
      isTerminated ||
      arg === "-" ||
      !arg.startsWith("-") ||
      (dashedWords && /^-[^-]/.test(arg) && !/^-[a-z]$/i.test(arg))
    ) {
      tokens.push({ kind: "positional", index, value: arg });
    } else if (arg === "--") {
      tokens.push({ kind: "terminator", index });
      isTerminated = true;
    } else if (arg.startsWith("--")) {
      const equals = arg.indexOf("=");
      flag(equals < 0 ? arg : arg.slice(0, equals), equals < 0 ? undefined : arg.slice(equals + 1));
    } else {
      // Switches can share a dash, and the first flag that takes a value takes the rest.
      const letters = [...arg.slice(1)];
      const valued = letters.findIndex((letter) => find(`-${letter}`)?.value);
      for (const letter of valued < 0 ? letters : letters.slice(0, valued)) flag(`-${letter}`, undefined);
      if (valued >= 0) flag(`-${letters[valued]}`, letters.slice(valued + 1).join("") || undefined);
    }
  }
  return tokens;
}
