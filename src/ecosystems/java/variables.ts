import type { VariableRule } from "../interface/run-support.ts";

/** Options of the JVM that size it, open its modules, or set its locale, proxies and logging. */
const JVM_OPTION = [
  /-X(m[sxn]|ss)\S+|-X(share|log|verify)\S*|-XX:(?!Flags|VMOptionsFile|On\w*Error|SharedArchive)\S+|-(server|client|ea|verbose\S*)/,
  /--(add-(opens|exports|modules)|enable-native-access|illegal-access|sun-misc-unsafe-memory-access)[ =]\S+/,
  /-D((file|stdout|stderr|sun\.\w+)\.encoding|user\.(language|country|timezone|home)|java\.(awt\.headless|io\.tmpdir|net\.\w+|security\.egd)|https?\.\w+|javax\.net\.ssl\.\w+)(=\S*)?/,
  /-D(org\.slf4j\.\S+?|jansi\.\w+|style\.color|maven\.(repo\.local|wagon\.\S+?|artifact\.threads|resolver\.\S+?|javadoc\.skip)|aether\.\S+?|revision|changelist|sha1)(=\S*)?/,
  /-D(org\.gradle\.(daemon\S*?|parallel|console|caching|workers\.max|logging\.\S+?|warning\.mode|welcome|vfs\.\S+?|configuration-cache|java\.\S+?|internal\.http\.\S+?)|kotlin\.\S+?)(=\S*)?/,
];

const MAVEN_OPTION =
  /-[BqeoUCVX]|-ntp|-fae|-ff|-(T|s|gs) ?\S+|--(threads|settings|color)[ =]\S+|--(batch-mode|quiet|errors|offline|no-transfer-progress|show-version|fail-(at-end|fast)|update-snapshots|strict-checksums)/;

const HARMLESS = new RegExp(
  `(?<!\\S)(${[...JVM_OPTION, MAVEN_OPTION].map(({ source }) => source).join("|")})(?!\\S)`,
  "g",
);

/** The options, of the JVM's and Maven's, that may change which tests run or how they are judged. */
export const decidingOptions = (text: string): string[] =>
  text
    .replace(/["']|-Dorg\.gradle\.jvmargs=/g, " ")
    .replace(/\s+/g, " ")
    .replace(HARMLESS, "")
    .match(/\S+/g) ?? [];

export const variables: VariableRule[] = [
  {
    name: /JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|JDK_JAVA_OPTIONS|JAVA_OPTS|MAVEN_(OPTS|ARGS)|GRADLE_OPTS/,
    isHarmless: (value) => decidingOptions(value).length === 0,
  },
  // The wrapper passes this on as arguments, while Maven's Docker image keeps a folder's path in it.
  { name: /MAVEN_CONFIG/, isHarmless: (value) => decidingOptions(value).every((word) => word.endsWith("/.m2")) },
  // Most of these properties are credentials, whose values must not reach a receipt.
  {
    name: /ORG_GRADLE_PROJECT_(?!.*(user|pass|token|key|secret|url)).*(test|skip|ignore|exclude|include|filter|tags?$).*/i,
  },
];
