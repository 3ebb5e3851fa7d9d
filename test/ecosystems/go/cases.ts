export const go = {
  test: [
    "a_test.go",
    "package a\nfunc TestAdds(t *testing.T) {\n\tcheck(t)\n}\n",
    "package a\nfunc TestAdds(t *testing.T) {\n\tt.Skip()\n\tcheck(t)\n}\n",
  ],
  commands: { "go vet ./...": "lint", "golangci-lint run": "lint" },
  projects: {
    Go: [{ "go.mod": "" }, ["go test -v -count=1 ./...", "go vet ./..."], ["go"]],
    "a Go workspace": [
      { "go.work": "go 1.22\nuse (\n\t.\n\t./api // ours\n\t../other\n)\n" },
      ["go test -v -count=1 ./... ./api/...", "go vet ./... ./api/..."],
      ["go"],
    ],
    "Go with a linter that is not installed": [
      { "go.mod": "", ".golangci.yml": "" },
      ["go test -v -count=1 ./...", "go vet ./..."],
      ["go"],
    ],
    "Go with a linter": [
      { "go.mod": "", ".golangci.yml": "" },
      ["go test -v -count=1 ./...", "golangci-lint run", "go vet ./..."],
      ["go", "golangci-lint"],
    ],
  },
  outputs: ["cover.out"],
  dependencies: "vendor/example.com/a/a.go",
  runners: { "go test": { command: "go test ./...", reports: ["go.txt", "go-json.txt"] } },
};
