import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";
import type { Scripts } from "../interface/watched-files.ts";
import { rulesOf } from "./makefile.ts";

const TARGETS = {
  tests: ["test", "tests", "check"],
  lint: ["lint"],
  types: ["typecheck", "type-check", "types"],
} as const;

/** A line that compiles, moves files or prints, or that starts a program without a word about what it should do. */
const BUILDS_OR_DEMONSTRATES =
  /^\t[\s@+-]*((\$[({](CC|CXX|LD|AR|RM|RANLIB|(LINK|COMPILE)\.\w+)[)}]|g?cc|[gc]\+\+|clang\S*|ar|ln|cp|mv|rm|mkdir|echo)(\s|$)|(\.\/)?\$[({]\w+[)}]\s*$|\.\/([\w/-]+|\$[<^])\s*$)/;

const linesOf = (rules: Scripts, target: string) => (rules.get(target)?.lines ?? []).map(({ text }) => text);
const isRule = (line: string) => /^[^\t=:][^=:]*::?(?![:=])/.test(line);

/** The target, and all that it makes as a prerequisite or through `$(MAKE)`. */
function madeBy(rules: Scripts, target: string): string[] {
  const made = new Set([target]);
  for (const name of made)
    for (const line of linesOf(rules, name)) {
      const others = isRule(line) ? /:([^;#]*)/.exec(line) : /(?:\$[({]MAKE[)}]|\bmake) ([\w -]+)$/.exec(line);
      if (!others?.[1]?.includes("-C")) for (const other of others?.[1]?.match(/\S+/g) ?? []) made.add(other);
    }
  return [...made];
}

export function detect(folder: ProjectFolder): DetectedCommands {
  const file = ["GNUmakefile", "makefile", "Makefile"].find((name) => folder.list(".").includes(name));
  const rules = rulesOf(file ? folder.read(file) : "");
  const targetFor = (sort: keyof typeof TARGETS) => TARGETS[sort].find((name) => linesOf(rules, name).some(isRule));

  function commandFor(sort: keyof typeof TARGETS): DetectedCommand | undefined {
    const target = targetFor(sort);
    if (!target) return undefined;
    const made = madeBy(rules, target);
    const others = (["lint", "types"] as const).filter((other) => other !== sort);
    const recipes = made.flatMap((name) => linesOf(rules, name)).filter((line) => /^\t|;/.test(line));
    return {
      run: `make ${target}`,
      from: `the target "${target}" in ${file}`,
      includes: others.filter((other) => made.includes(targetFor(other) ?? "")),
      isGuess: sort === "tests" && recipes.every((line) => BUILDS_OR_DEMONSTRATES.test(line)),
    };
  }
  return { tests: commandFor("tests"), lint: commandFor("lint"), types: commandFor("types") };
}
