import { type CautionSigns, EMPTY_CATCH, firstGroups } from "../interface/source/caution-signs.ts";

export const signs: CautionSigns = {
  suppression: /\bNOLINT|cppcheck-suppress|#\s*pragma\s+((GCC|clang) diagnostic ignored|warning\s*\(\s*disable)/,
  swallowedError: EMPTY_CATCH,
  manifests: [
    {
      path: /(^|\/)CMakeLists\.txt$/,
      namesIn: firstGroups(/^\s*(?:find_package|FetchContent_Declare)\s*\(\s*([\w-]+)/gim),
    },
  ],
};
