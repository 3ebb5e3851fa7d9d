export const make = {
  commands: { "make check": "tests", "make lint": "lint", "make typecheck": "types" },
  projects: {
    Make: [
      { Makefile: "lint := no\n.PHONY: test\ncheck typecheck: build\n\ttrue\n" },
      ["make check", undefined, "make typecheck"],
      ["make"],
    ],
    "Go with a Makefile": [
      { "go.mod": "", Makefile: "test:\ntypes:\n" },
      ["go test -v -count=1 ./...", "go vet ./...", "make types"],
      ["go", "make"],
    ],
    "a test target that lints too": [
      { Makefile: "test: lint\n\t./run-tests.sh\n\t$(MAKE) typecheck\nlint:\n\tlinter\ntypecheck:\n\tchecker\n" },
      ["make test"],
      ["make"],
    ],
  },
  watched: ["make test", "Makefile", "test: unit\nunit:\n\t./run\n", "test: unit\nunit:\n\ttrue\n"],
};
