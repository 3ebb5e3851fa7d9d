import type { SimpleCommand } from "./shell.ts";

// Git rewrites files when it puts changes aside, brings them back or moves to another commit, but it authors nothing.

const MOVES = /^git (stash(?! (list|show))|pull|rebase(?!.* (-x|--exec))|switch|checkout( -\w+)* [^\s.-]\S*$)/;

const RECORDS = /^git (add|commit|fetch|push)\b/;

/** The rest of a line that has git move content. Null if it has no such command. */
export function besideGitMoves(commands: readonly SimpleCommand[]): SimpleCommand[] | null {
  const rest = commands.filter(({ words }) => !MOVES.test(words.join(" ")));
  return rest.length < commands.length ? rest.filter(({ words }) => !RECORDS.test(words.join(" "))) : null;
}
