// Java, Kotlin and Scala, with Maven and Gradle.

import type { Ecosystem } from "../interface/interface.ts";

/** Options that may stand before a goal or task. Those that select or disarm are found among the command's words. */
const MAVEN_BEFORE =
  /( (-[BqeoUCV]|-ntp|-fae|-T ?\S+|-s \S+|--(batch-mode|quiet|errors|offline|no-transfer-progress|show-version|fail-at-end)|-[DP]\S+|clean|compile))*/;
const GRADLE_BEFORE =
  /( (-[qis]|--(no-daemon|offline|quiet|info|stacktrace|continue|parallel|rerun-tasks|no-build-cache|console=\w+)|-[DP]\S+|clean|cleanTest))*/;

const isMaven = (argv: readonly string[]) => /(^|[\\/])mvn[wd]?(\.cmd)?$/.test(argv[0] ?? "");
const isGradle = (argv: readonly string[]) => /(^|[\\/])gradlew?(\.bat)?$/.test(argv[0] ?? "");

const MAVEN_DEFEATS =
  /^(-fn|--fail-never|-N|--non-recursive|-D(skip(Tests|ITs)|maven\.test\.(skip\S*|failure\.ignore)|testFailureIgnore|(it\.)?test|(excludedG|g)roups|(surefire|failsafe)\.(in|ex)cludes\w*)(=(?!false$).*)?)$/;

export const java: Ecosystem = {
  files: {
    source: /\.(java|kt|scala)$/,
    tests: /.*Tests?\.(java|kt|scala)/,
    testFolders: /(?<=src\/)((integration|functional|android|common|jvm)Test|testFixtures)/,
    skipLines: /@(Ignore|Disabled)\b|\bassume\w+\b/,
    settingsFolders: [/\.mvn/, /(src\/\w+\/resources\/)?META-INF\/services|src\/\w+\/resources/],
    manifests: ["pom.xml", "build.gradle", "build.gradle.kts"],
    cacheFolders: /\.gradle|\.kotlin/,
    reportFolders: /target|build/,
    reportFiles: [
      /(^|\/)target\/((test-)?classes\/.*|(maven|surefire|failsafe|generated)-[^/]+\/.*|(site|surefire)\/.*|[^/]+\.(jar|war|exec))/,
      /(^|\/)build\/((classes|resources|generated|kotlin|tmp|test-results|reports|jacoco)\/.*|libs\/[^/]+\.[jw]ar)/,
    ],
  },
  commands: {
    lint: [
      /mvnw?( -\S+)* (checkstyle|spotless|pmd):check/,
      /gradlew? (spotlessCheck|checkstyleMain|ktlintCheck|detekt)/,
    ],
    toolPaths: /^\.\/(gradlew|mvnw)$/,
    openings: /(\.\/)?(mvnw?|gradlew?) \S/,

    selectingFlags: /-pl|-rf|--(projects|resume-from|tests)/,
    defeats: (word, argv) =>
      isMaven(argv)
        ? MAVEN_DEFEATS.test(word)
        : isGradle(argv) && /^(-[xm]|--(exclude-task|test-dry-run))(=|$)/.test(word),

    edits: [/mvnw?( \S+)*? (spotless:apply|versions:set)/, /gradlew?( \S+)*? (spotlessApply|ktlintFormat)/],
  },
  output: {
    failure: [/^\[ERROR\] (COMPILATION ERROR|.* <<< (FAILURE|ERROR)!)/, /^\S.* > .* FAILED$/],
    noise: /^\s+at (java\.base\/|org\.(junit|apache\.maven|gradle)\.)/,
    missingDependency: /Could not resolve (dependencies for project|all \w+ for configuration)/,
    replay: [
      /^> Task \S*:(test|(integration|functional|jvm)Test|test\w*UnitTest) (UP-TO-DATE|FROM-CACHE)$/,
      /^\[INFO\] Skipping plugin execution \(cached\): (surefire:test|failsafe:integration-test)/,
    ],
  },
  runners: [
    {
      name: "Maven",
      command: new RegExp(`mvn[wd]?${MAVEN_BEFORE.source} (test|verify|package|install)`),
      load: () => import("./maven.ts"),
    },
    {
      name: "Gradle",
      command: new RegExp(`gradlew?${GRADLE_BEFORE.source} (test|check|build)`),
      load: () => import("./gradle.ts"),
    },
  ],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
  toolFolders: [
    { program: "java", usual: ".m2", working: [], kept: ["repository/", "wrapper/"] },
    // With its own list of daemons, Gradle hands no build to one that runs outside.
    {
      program: "java",
      usual: ".gradle",
      variable: "GRADLE_USER_HOME",
      working: ["daemon", "native", "notifications", "workers", "kotlin-profile", ".tmp"],
      kept: ["caches/", "wrapper/", "jdks/"],
    },
  ],
};
