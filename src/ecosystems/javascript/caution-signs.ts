import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";
import { jsonTable } from "../interface/watched-files.ts";

export const signs: CautionSigns = {
  suppression:
    /(\/\/|\/\*)\s*(@ts-(ignore|nocheck|expect-error)|(eslint|oxlint|tslint)[-:]disable|(biome|deno-lint)-ignore|(istanbul|c8|v8) ignore)/,
  // To return a boolean is how a function asks whether something works.
  swallowedError:
    /\bcatch\s*(\([^)]*\))?\s*\{\s*(return( null| undefined| \[\]| \{\})?;?\s*)?\}|\.catch\(\s*(\(\w*\)|\w+)\s*=>\s*\{\s*\}\s*\)/,
  silencers: [
    {
      path: /(^|\/)(\.(es|ox)lintrc(\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|package\.json)$/,
      // A bare 0 may be an option's value, so it counts only after a name with a dash, as nearly all rules have.
      namesIn: firstGroups(
        /(?<![\w@/-])([\w@/-]+)["']?\s*:\s*\[?\s*(["']?off\b|(?<=-[\w/]+["']?\s*:\s*\[?\s*)0\s*[,}\]\n])/g,
      ),
    },
  ],
  manifests: [
    {
      path: /(^|\/)package\.json$/,
      namesIn(text) {
        const manifest = jsonTable(text);
        const entries = ["dependencies", "devDependencies", "optionalDependencies"].flatMap((key) =>
          Object.entries(manifest[key] ?? {}),
        );
        return entries.flatMap(([name, version]) => (String(version).startsWith("workspace:") ? [] : name));
      },
    },
  ],
};
