import { type CautionSigns, EMPTY_CATCH } from "../interface/source/caution-signs.ts";
import { jsonTable } from "../interface/watched-files.ts";

export const signs: CautionSigns = {
  suppression: /@(phpstan-ignore|psalm-suppress|codeCoverageIgnore)|\bphpcs:(ignore|disable)/,
  swallowedError: EMPTY_CATCH,
  manifests: [
    {
      path: /(^|\/)composer\.json$/,
      // A name without a vendor is PHP itself or one of its extensions.
      namesIn: (text) =>
        ["require", "require-dev"]
          .flatMap((key) => Object.keys(jsonTable(text)[key] ?? {}))
          .filter((name) => name.includes("/")),
    },
  ],
};
