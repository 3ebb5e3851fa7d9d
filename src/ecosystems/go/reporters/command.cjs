// Reads the flags of a `go test` command line, together with those in GOFLAGS.

const VALUE_FLAG =
  /^(C|p|o|run|skip|list|count|cpu|parallel|timeout|shuffle|vet|exec|tags|mod|modfile|overlay|pgo|pkgdir|toolexec|compiler|buildmode|installsuffix|outputdir|trace|bench|benchtime|fuzz|fuzztime|fuzzminimizetime|covermode|coverpkg|\w+flags|\w+profile(rate|fraction)?)$/;

/** With these, Go runs no tests, or prints what its JSON does not keep. */
const OTHER_MODES = ["c", "i", "n", "h", "help", "list", "bench", "fuzz"];

function readWords(words, flags) {
  let namesPackages = false;
  for (let index = 0; index < words.length && !/^(--?args|--)$/.test(words[index]); index++) {
    const [, name, value] = /^--?(?:test\.)?([^=]+)(?:=(.*))?$/s.exec(words[index]) ?? [];
    if (name === undefined) namesPackages = true;
    else flags.set(name, value ?? (VALUE_FLAG.test(name) ? words[++index] : "true"));
  }
  return namesPackages;
}

exports.readCommand = (args, env) => {
  const flags = new Map();
  readWords((env.GOFLAGS ?? "").split(/\s+/), flags);
  const afterVerb = args.indexOf("test", args[0] === "-C" ? 2 : 0) + 1;
  const namesPackages = readWords(args.slice(afterVerb), flags);
  // Go accepts -C only as the first flag.
  const first = afterVerb + (args[afterVerb] === "-C" ? 2 : Number(/^-C=/.test(args[afterVerb] ?? "")));
  const has = (name) => flags.has(name) && flags.get(name) !== "false";
  return {
    has,
    namesPackages,
    canReport: !OTHER_MODES.some(has) && ![flags.get("json"), flags.get("v")].includes("false"),
    /** Whether something else starts the test binaries, as an emulator does those of another platform. */
    runsElsewhere: has("exec") || (env.GOOS || process.platform) !== process.platform,
    withFlags: (more) => [...args.slice(0, first), ...more, ...args.slice(first)],
  };
};
