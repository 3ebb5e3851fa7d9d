import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  const rules = folder.read("GNUmakefile", "Makefile", "makefile").matchAll(/^([\w -]+?) *::?(?![:=])/gm);
  const targets = [...rules].flatMap(([, names = ""]) => names.split(" "));
  const target = (...names: string[]) =>
    names.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return {
    tests: target("test", "tests", "check"),
    lint: target("lint"),
    types: target("typecheck", "type-check", "types"),
  };
}
