import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";

export const signs: CautionSigns = {
  suppression: /#\s*((rubocop|standard):(disable|todo)|:nocov:|typed: ignore|steep:ignore)/,
  swallowedError: /\brescue nil[ \t]*$|^[ \t]*rescue( (Standard)?(Error|Exception))?( => \w+)?\s*\n\s*(nil\s+)?end\b/,
  silencers: [
    {
      path: /(^|\/)\.rubocop(_todo)?\.yml$/,
      namesIn: firstGroups(/^([\w/]+):\s*\n(?:[ \t].*\n)*?[ \t]+Enabled: false/gm),
    },
  ],
  manifests: [
    {
      path: /(^|\/)Gemfile$|\.gemspec$/,
      namesIn: firstGroups(/^\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']([^"']+)/gm),
    },
  ],
};
