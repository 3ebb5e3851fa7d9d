import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";

export const signs: CautionSigns = {
  suppression: /\/\/\s*(nolint|lint:(file-)?ignore|#nosec)/,
  swallowedError: /\bif [^\n]*err != nil \{\s*\}|^\s*_ = (err|recover\(\))\s*$|\bfunc\(\) \{\s*recover\(\)\s*\}/,
  manifests: [{ path: /(^|\/)go\.mod$/, namesIn: firstGroups(/^(?:require |\t)(\S+) v\S+[ \t\r]*$/gm) }],
};
