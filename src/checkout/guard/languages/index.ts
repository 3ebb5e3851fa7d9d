import type { Language } from "../language.ts";
import { go } from "./go.ts";
import { javascript } from "./javascript.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";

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
