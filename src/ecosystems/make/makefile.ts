import { linesOf } from "../../core/verdict/concern.ts";
import type { Scripts } from "../interface/watched-files.ts";

/** Reads a makefile's rules and variables, by name. */
export function rulesOf(makefile: string): Scripts {
  const rules: Scripts = new Map();
  let names: string[] = [];
  let continued = false;
  for (const line of linesOf(makefile).filter(({ text }) => !/^\s*(#|$)/.test(text))) {
    if (!continued && !line.text.startsWith("\t"))
      names = /^(?:export |override )?([^:=#?+]+?)\s*(:|[?+]?=)/.exec(line.text)?.[1]?.split(/\s+/) ?? [];
    continued = line.text.endsWith("\\");
    for (const name of names.filter((name) => name !== ".PHONY")) {
      const known = rules.get(name) ?? { text: "", lines: [] };
      rules.set(name, { text: `${known.text} ${line.text.replace(/\s#.*/, "")}`, lines: [...known.lines, line] });
    }
  }
  return rules;
}
