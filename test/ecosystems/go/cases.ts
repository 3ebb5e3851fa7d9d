export const go = {
  test: [
    "a_test.go",
    "package a\nfunc TestAdds(t *testing.T) {\n\tcheck(t)\n}\n",
    "package a\nfunc TestAdds(t *testing.T) {\n\tt.Skip()\n\tcheck(t)\n}\n",
  ],
  commands: { "go vet ./...": "lint", "golangci-lint run": "lint" },
  projects: {
    Go: [{ "go.mod": "" }, ["go test -v -count=1 ./...", "go vet ./..."]],
    "Go with a linter": [
      { "go.mod": "", ".golangci.yml": "" },
      ["go test -v -count=1 ./...", "golangci-lint run", "go vet ./..."],
    ],
  },
  outputs: ["cover.out"],
  dependencies: "vendor/example.com/a/a.go",
  runners: { "go test": { command: "go test ./...", reports: ["go.txt", "go-json.txt"] } },
};
