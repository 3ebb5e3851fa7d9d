// Splits a CMake file into its commands.

export interface CMakeCommand {
  /** In lower case, as CMake ignores its case. */
  name: string;
  /** Without their quotes. */
  words: string[];
}

const TOKEN = /#\[(=*)\[[\s\S]*?\]\1\]|#.*|\[(=*)\[[\s\S]*?\]\2\]|"(?:[^"\\]|\\[\s\S])*"|[()]|(?:[^\s()#"\\]|\\.)+/g;

export function commandsIn(text: string): CMakeCommand[] {
  const commands: CMakeCommand[] = [];
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (token === "(") depth++;
    else if (token === ")") depth = Math.max(0, depth - 1);
    else if (depth === 0) commands.push({ name: token.toLowerCase(), words: [] });
    else commands.at(-1)?.words.push(token.replace(/^"(.*)"$/s, "$1"));
  }
  return commands;
}
