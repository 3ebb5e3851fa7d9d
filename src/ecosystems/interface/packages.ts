// How a project says which packages it needs, so that a copy of a branch can get that branch's own.

import type { ProjectFolder } from "./detector.ts";

export interface Packages {
  /** For each file at the top of a project that names packages, what in its text does. Undefined means none. */
  files: readonly { name: RegExp; needs(text: string): unknown }[];
  /**
   * The command that installs them into a fresh copy. `by-check` means that the check's own command does that, or refuses
   * to run with other packages. Without an answer, the check needs a `setup`.
   */
  installer(folder: ProjectFolder, argv: readonly string[]): string[] | "by-check" | undefined;
  /** Whether the checkout has not installed something that the copy asks for, as after a pull. */
  isLacking?(copy: ProjectFolder, checkout: ProjectFolder): boolean;
}
