// Has the processes and threads that tests start watched too, while the tests see the variables that the user set.

const childProcess = require("node:child_process");
const { existsSync } = require("node:fs");
const { basename, dirname } = require("node:path");
const threads = require("node:worker_threads");
const { quietly, spy } = require("../run.cjs");
const { record } = require("./log.cjs");

const NODE = /(^|[\s\\/"])node(\.exe)?([\s"]|$)/;
const OTHER_RUNTIME = /^(docker|docker-compose|podman|bun|deno|workerd|electron)(\.exe)?$/;
const PERMISSION = /--(experimental-)?permission\b/;

/** `entry` is the file that each of them must load. Nothing is passed on once `isDone` holds. */
function passOn(entry, isDone) {
  const option = `--require ${JSON.stringify(entry)}`;
  const reporters = JSON.stringify(dirname(dirname(entry))).slice(1, -1);
  if (process.env.NODE_OPTIONS === option) delete process.env.NODE_OPTIONS;
  else if (process.env.NODE_OPTIONS?.startsWith(`${option} `))
    process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.slice(option.length + 1);

  /** The child's NODE_OPTIONS, if they must change. */
  function optionsFor(words, { NODE_OPTIONS: own = "", PATH, Path }) {
    if (own.includes(reporters) || !existsSync(entry) || isDone()) return undefined;
    const line = words.join(" ");
    const program = basename(line.replace(/^\S*sh -c /, "").split(" ")[0]);
    if (OTHER_RUNTIME.test(program) || PERMISSION.test(`${line} ${own}`))
      return void record({ event: "unknown", reason: `the tests start ${program} where it cannot be watched` });
    // A test that gives another program a bare environment may well look at it.
    return PATH || Path || NODE.test(line) ? `${option} ${own}`.trim() : undefined;
  }

  function withOption(words, options = {}) {
    const env = options.env ?? process.env;
    const NODE_OPTIONS = typeof env === "object" && optionsFor(words, env);
    if (!NODE_OPTIONS) return undefined;
    const copy = {};
    // Node passes on inherited properties too.
    for (const name in env) copy[name] = env[name];
    return { ...options, env: { ...copy, NODE_OPTIONS } };
  }

  spy(childProcess.ChildProcess.prototype, "spawn", (_, [options]) => {
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s)));
    const value = optionsFor(options.args, env);
    const others = options.envPairs.filter((pair) => !pair.startsWith("NODE_OPTIONS="));
    if (value) options.envPairs = [...others, `NODE_OPTIONS=${value}`];
  });

  for (const name of ["spawnSync", "execSync", "execFileSync"])
    spy(childProcess, name, (_, args) => {
      const hasList = Array.isArray(args[1]);
      const at = hasList || args[2] ? 2 : 1;
      if (args[at] !== undefined && typeof args[at] !== "object") return;
      const options = withOption([args[0], ...(hasList ? args[1] : [])], args[at]);
      if (options) args[at] = options;
    });

  // A thread inherits what its parent preloaded, unless it is given variables or options of its own.
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options, ...rest], target) {
      const own = (options?.env || options?.execArgv) && quietly(() => withOption(["node"], options));
      return Reflect.construct(Worker, [file, own || options, ...rest], target);
    },
  });
}

module.exports = { passOn };
