// Watches the changed lines with breakpoints that go once they are hit. V8's own coverage would count every block of every
// script, which makes hot code up to ten times slower, and it cannot be shared with the project's coverage tool.

const { isMainThread } = require("node:worker_threads");
const { quietly, spy } = require("../run.cjs");
const { passOn } = require("./children.cjs");
const { plan, record, settled } = require("./log.cjs");

const PACKAGE_MANAGER = /[\\/](np[mx](-cli)?|yarn[^\\/]*|pnpm|corepack)(\.c?js)?$/;

function watch() {
  const inspector = require("node:inspector");
  if (inspector.url()) return record({ event: "unknown", reason: "a debugger was attached" });
  const { locate } = require("./scripts.cjs");
  const session = new inspector.Session();
  const { post } = session;
  session.connect();

  // On its own thread, a session answers at once.
  function ask(method, params) {
    let answer;
    post.call(session, `Debugger.${method}`, params, (_, result) => {
      answer = result;
    });
    return answer;
  }

  // To disable the debugger also drops the counters of V8's coverage.
  let isCovered = Boolean(process.env.NODE_V8_COVERAGE);
  spy(inspector.Session.prototype, "post", (_, [method]) => {
    isCovered ||= method === "Profiler.startPreciseCoverage";
  });

  /** Each breakpoint that is set, with the stretches that it serves. */
  const breakpoints = new Map();
  /** The counters that wait for their place, which a stretch's own breakpoint has taken. */
  let waiting = [];
  let isStarting = true;

  function set(breakpoint) {
    const { location, condition } = breakpoint;
    const id = ask("setBreakpoint", { location, condition })?.breakpointId;
    if (id) breakpoints.set(id, breakpoint);
    return id;
  }

  /** A function with a breakpoint is never optimised, so one that turns out to be busy is let go. */
  function counter({ ids, location }) {
    const count = `globalThis[Symbol.for("vouch ${ids[0]}")]`;
    return { ids, location, condition: `(${count} = (${count} | 0) + 1) > ${plan.busyAfter}` };
  }

  function tidy() {
    const done = settled();
    const isOpen = ({ ids }) => ids.some((id) => !done.has(id));
    for (const [breakpointId, breakpoint] of breakpoints)
      if (!isOpen(breakpoint) && breakpoints.delete(breakpointId)) ask("removeBreakpoint", { breakpointId });
    waiting = waiting.filter((breakpoint) => isOpen(breakpoint) && !set(breakpoint));
  }

  function onScript(script) {
    for (const { path, probes, entries } of locate(script, ask)) {
      const ids = [...new Set(probes.map(({ id }) => id))];
      record({ event: "loaded", path, ids });
      if (isStarting) record({ event: "unknown", ids, reason: "it was loaded before Vouch could watch it" });
      const done = settled();
      const watched = new Set(done);
      for (const { id, location } of probes) if (!done.has(id) && set({ ids: [id], location })) watched.add(id);
      const refused = ids.filter((id) => !watched.has(id));
      if (refused.length > 0) record({ event: "unknown", ids: refused, reason: "V8 cannot stop there" });
      waiting.push(...entries.map(counter));
      tidy();
    }
  }

  function onPause({ hitBreakpoints = [] }) {
    const reason = "a function there is too busy to be watched to its end";
    for (const { ids, condition } of hitBreakpoints.flatMap((id) => breakpoints.get(id) ?? []))
      record(condition ? { event: "unknown", ids, reason } : { event: "ran", ids });
    tidy();
    if (!isCovered && isAllSettled()) ask("disable");
  }

  session.on("Debugger.scriptParsed", ({ params }) => {
    try {
      onScript(params);
    } catch (error) {
      record({ event: "unknown", reason: `a script that the tests loaded could not be read (${error.message})` });
    }
  });
  session.on("Debugger.paused", ({ params }) => {
    quietly(() => onPause(params));
    ask("resume");
  });
  ask("enable", { maxScriptsCacheSize: 1 });
  isStarting = false;
}

function isAllSettled() {
  const done = settled();
  return plan.files.every(({ stretches }) => stretches.every(({ id }) => done.has(id)));
}

try {
  passOn(__filename, isAllSettled);
  if (!isAllSettled() && !(isMainThread && PACKAGE_MANAGER.test(process.argv[1]))) watch();
} catch {
  // The process of `node --test` that only starts the others has no inspector.
  if (!process.execArgv.includes("--test"))
    record({ event: "unknown", reason: "a process of the run could not be watched" });
}
