// Java, Kotlin and Scala, with Maven and Gradle.

import type { Ecosystem } from "../interface/interface.ts";

export const java: Ecosystem = {
  files: {
    source: /\.(java|kt|scala)$/,
    tests: /.*Tests?\.(java|kt|scala)/,
    skipLines: /@(Ignore|Disabled)\b|\bassume\w+\b/,
    manifests: ["pom.xml"],
    cacheFolders: /\.gradle/,
    reportFolders: /target/,
    reportFiles:
      /(^|\/)target\/((test-)?classes\/.*|(maven|surefire|failsafe|generated)-[^/]+\/.*|site\/.*|[^/]+\.(jar|war|exec))/,
  },
  commands: { toolPaths: /^\.\/(gradlew|mvnw)$/ },
  runners: [
    { name: "Maven", command: /mvnw? test/ },
    { name: "Gradle", command: /gradlew? test/ },
  ],
};
