import type { CautionSigns } from "../interface/source/caution-signs.ts";
import { jsonTable } from "../interface/watched-files.ts";

export const signs: CautionSigns = {
  suppression:
    /(\/\/|\/\*)\s*(@ts-(ignore|nocheck|expect-error)|(eslint|oxlint|tslint)[-:]disable|(biome|deno-lint)-ignore|(istanbul|c8|v8) ignore)/,
  swallowedError: /\bcatch\s*(\([^)]*\))?\s*\{\s*\}|\.catch\(\s*(\(\w*\)|\w+)\s*=>\s*\{\s*\}\s*\)/,
  manifests: [
    {
      path: /(^|\/)package\.json$/,
      packagesIn(text) {
        const manifest = jsonTable(text);
        const entries = ["dependencies", "devDependencies", "optionalDependencies"].flatMap((key) =>
          Object.entries(manifest[key] ?? {}),
        );
        return entries.flatMap(([name, version]) => (String(version).startsWith("workspace:") ? [] : name));
      },
    },
  ],
};
