// Go, with its own toolchain.

import type { Ecosystem } from "../interface/interface.ts";

export const go: Ecosystem = {
  files: {
    source: /\.go$/,
    testDataFolders: /testdata/,
    tooling: /go\.(mod|sum)/,
    manifests: ["go.mod"],
    cacheFiles: /cover(age)?\.out/,
  },
  commands: {
    lint: /go vet|golangci-lint run|staticcheck/,
    openings: /go (test|check)\b/,

    wholeSuite: /\.\/\.\.\./,
    selectingFlags: /-short/,
    defeatingFlags: /-(list|run|skip)/,

    fixers: /golangci-lint/,
    edits: [/go (get|generate|fmt|fix|mod (tidy|init|edit|vendor))/, /(gofmt|goimports)( \S+)*? -w/],
  },
  output: {
    failure: /^\s*(--- FAIL|panic: )/,
    testStart: /^=== (RUN|CONT|NAME|PAUSE) /,
    testPass: /^\s*--- (PASS|SKIP): /,
    replay: /^ok {2}\t\S+\t\(cached\)/,
  },
  dependencies: { folders: /vendor/ },
  runners: [{ name: "go test", command: /go test/, load: () => import("./go-test.ts") }],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  toolFolders: [
    { program: "go", usual: "go/pkg/mod", variable: "GOMODCACHE" },
    { program: "go", usual: "go/pkg/sumdb" },
    { program: "go", variable: "GOCACHE" },
  ],
};
