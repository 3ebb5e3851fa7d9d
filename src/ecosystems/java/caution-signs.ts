import { type CautionSigns, EMPTY_CATCH, firstGroups } from "../interface/source/caution-signs.ts";

export const signs: CautionSigns = {
  suppression: /@Suppress(Warnings|FBWarnings)?\(|\/\/\s*(NOSONAR|NOPMD|CHECKSTYLE[: ]OFF|noinspection)/,
  stub: /=\s*TODO\(|^[ \t]*TODO\(/,
  swallowedError: EMPTY_CATCH,
  manifests: [
    {
      path: /(^|\/)pom\.xml$/,
      namesIn: firstGroups(/<dependency>(?:(?!<\/dependency>).)*?<artifactId>([^<]+)/gs),
    },
    {
      path: /\.gradle(\.kts)?$/,
      namesIn: firstGroups(/^\s*\w*(?:[iI]mplementation|[aA]pi|Only)\b[^"'\n]*["']([\w.-]+:[\w.-]+)/gm),
    },
  ],
};
