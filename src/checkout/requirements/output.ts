// Measures which of a task's outputs exist. It looks on the disk, since an output may be a file that git ignores.

import { globSync } from "tinyglobby";
import { measurePaths } from "../snapshot/path-states.ts";
import type { Measure } from "./interface.ts";

export const measure: Measure = async ({ repository: { root } }, { outputs }) => {
  const exists = (output: string) =>
    measurePaths(root, [output])[0]?.state === "present" || globSync(output, { cwd: root, dot: true }).length > 0;
  return { outputs: outputs.filter(exists) };
};
