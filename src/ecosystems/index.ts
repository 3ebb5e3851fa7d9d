import { go } from "./go/language.ts";
import type { Language } from "./interface/language.ts";
import { javascript } from "./javascript/language.ts";
import { python } from "./python/language.ts";
import { rust } from "./rust/language.ts";

const BY_EXTENSION: [RegExp, Language][] = [
  // TSX reads JavaScript too, and tolerates Flow's annotations.
  [/\.([cm]?js|[jt]sx)$/, javascript("tsx")],
  [/\.[cm]?ts$/, javascript("typescript")],
  [/\.py$/, python],
  [/\.rs$/, rust],
  [/\.go$/, go],
];

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];
}
