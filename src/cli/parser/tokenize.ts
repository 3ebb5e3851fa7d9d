import type { Flag } from "../command-spec/flags.ts";

export type ArgumentToken = { index: number } & (
  | { kind: "positional"; value: string }
  | { kind: "terminator" }
  | { kind: "flag"; spelling: string; value: string | undefined; isInline: boolean }
);

/** Splits arguments into flags and words. With `dashedWords`, an argument with one dash and several letters is a word. */
export async function tokenize(
  args: readonly string[],
  flags: readonly Pick<Flag, "spellings" | "value">[],
  dashedWords = false,
): Promise<ArgumentToken[]> {
  // Loading `parseArgs` takes 2% of a short command's time, and many have no flag.
  if (!args.some((arg) => arg.startsWith("-")))
    return args.map((value, index) => ({ kind: "positional", index, value }));
  const { parseArgs } = await import("node:util");
  const options = Object.fromEntries(
    flags.flatMap(({ spellings, value }) =>
      spellings.map((spelling) => {
        const name = spelling.replace(/^-+/, "");
        return [name, { type: value ? "string" : "boolean", ...(name.length === 1 && { short: name }) }] as const;
      }),
    ),
  );
  // `parseArgs` reads each letter after one dash as a flag, so it gets a stand-in for text such as "- first item".
  const standIns = args.map((arg) => {
    if (!/^-[^-]/.test(arg) || /^-[a-z]$/i.test(arg)) return arg;
    return dashedWords ? "word" : arg.charAt(1) in options ? arg : arg.slice(0, 2);
  });
  return parseArgs({ args: standIns, options, strict: false, tokens: true }).tokens.map((token): ArgumentToken => {
    const { index } = token;
    if (token.kind === "option-terminator") return { kind: "terminator", index };
    if (token.kind === "positional") return { kind: "positional", index, value: args[index] ?? "" };
    const value = token.inlineValue === false ? args[index + 1] : token.value;
    return { kind: "flag", index, spelling: token.rawName, value, isInline: token.inlineValue === true };
  });
}
