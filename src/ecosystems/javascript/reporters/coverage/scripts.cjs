// Finds the watched lines in a script that V8 has compiled, which may be their file, a transform of it, or a bundle.

const { readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { basename, dirname, isAbsolute, join, resolve, sep } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { threadId } = require("node:worker_threads");
const { quietly } = require("../run.cjs");
const { plan, record } = require("./log.cjs");

const INSTALLED = /[\\/](node_modules|\.yarn|\.pnp\.[\w.]+)([\\/]|$)/;
const BROWSER_DRIVER =
  /[\\/]node_modules[\\/](playwright|puppeteer|karma|webdriverio|selenium-webdriver|cypress|testcafe|miniflare|testcontainers)(-core)?[\\/]/;

/** Of a stretch's lines, how many get a breakpoint. A transform may have moved the first. */
const PROBED_LINES = 3;

const pathOf = (url) => (url.startsWith("file:") ? quietly(() => fileURLToPath(url)) : isAbsolute(url) && url);
const linesOf = (text) => text.replace(/^\uFEFF/, "").split(/\r?\n/);
const textOf = ({ path }) => readFileSync(path, "utf8");
const giveUp = ({ stretches }, reason) => record({ event: "unknown", ids: stretches.map(({ id }) => id), reason });

function mapOf({ sourceMapURL: url }, path) {
  if (url.startsWith("data:")) {
    const [, encoding, data] = /^([^,]*),(.*)/s.exec(url);
    const text = encoding.endsWith("base64") ? Buffer.from(data, "base64").toString() : decodeURIComponent(data);
    return { text, file: path };
  }
  const file = fileURLToPath(new URL(url, pathToFileURL(path)));
  return { text: readFileSync(file, "utf8"), file };
}

/** Pairs each watched file that a map leads to with its name in that map. */
function sourcesIn({ text, file: mapFile }) {
  const named = plan.files.filter(({ path }) => text.includes(basename(path)));
  if (named.length === 0) return [];
  const payload = JSON.parse(text);
  return (payload.sections?.map(({ map }) => map) ?? [payload]).flatMap(({ sources, sourceRoot, sourcesContent }) =>
    sources.flatMap((source, index) => {
      const path =
        pathOf(source ?? "") || resolve(dirname(mapFile), pathOf(sourceRoot ?? "") || sourceRoot || "", source ?? "");
      const content = sourcesContent?.[index];
      const isSame = (file) => linesOf(content).join("\n") === linesOf(textOf(file)).join("\n");
      // Some bundlers name sources by URLs of their own.
      const file =
        named.find((one) => one.path === path) ??
        named.find((one) => content && basename(one.path) === basename(path) && isSame(one));
      if (!file) return [];
      const isCurrent = content ? isSame(file) : statSync(mapFile).mtimeMs >= statSync(file.path).mtimeMs;
      if (!isCurrent) giveUp(file, "the source map that the tests used is of other text");
      return isCurrent ? { file, source, payload } : [];
    }),
  );
}

/** Whether the script has the file's lines in their places. Wrappers add to its ends, and type stripping blanks parts out. */
function isAligned(script, file) {
  const compiled = linesOf(script);
  const [first, ...rest] = linesOf(textOf(file));
  const keeps = (line, other = "") =>
    other.startsWith(line) ||
    (other.length === line.length && other.split("").every((c, at) => c === line[at] || /[\s;)]/.test(c)));
  const keepsFirst = first.startsWith("#!") || compiled[0].includes(first) || keeps(first, compiled[0]);
  return keepsFirst && rest.every((line, index) => keeps(line, compiled[index + 1]));
}

/** V8 gives a thousand at a time. */
function breakLocations({ scriptId, startLine, startColumn }, ask) {
  const all = [];
  // A wrapper may lie before the first line or column.
  for (let start = { scriptId, lineNumber: Math.max(0, startLine), columnNumber: Math.max(0, startColumn) }; ; ) {
    const { locations } = ask("getPossibleBreakpoints", { start });
    all.push(...locations);
    if (locations.length < 1000) return all;
    start = { scriptId, lineNumber: all.at(-1).lineNumber, columnNumber: all.at(-1).columnNumber + 1 };
  }
}

/** `originOf` gives the line and the column of `file` that a location comes from, if any. */
function placesIn(file, locations, originOf) {
  const columns = new Map(file.stretches.flatMap(({ lines, column }) => (column ? [[lines[0], column]] : [])));
  const inBody = new Map();
  const byLine = new Map();
  for (const { type, lineNumber, columnNumber } of locations) {
    const location = { lineNumber, columnNumber };
    const [line, column] = originOf(location);
    if (column >= columns.get(line)) inBody.set(line, [...(inBody.get(line) ?? []), { type, location }]);
    const own = byLine.get(line) ?? byLine.set(line, { statements: [], returns: [] }).get(line);
    own[type === "return" ? "returns" : "statements"].push(location);
  }
  // The first call in a body may be skipped, and a transform may add code after the body.
  for (const [line, places] of inBody) {
    const sure = new Set([places[0], places.find(({ type }) => type !== "call") ?? places[0]]);
    byLine.set(line, { statements: [...sure].map(({ location }) => location) });
  }
  // The end of a function may share a line with a statement that did not run.
  const on = (line) => Object.values(byLine.get(line) ?? {}).find((own) => own.length > 0) ?? [];
  const functions = new Map();
  const probes = file.stretches.flatMap(({ id, lines, entries }) => {
    const [first, ...others] = lines.map(on).filter((own) => own.length > 0);
    if (!first) return [];
    for (const entry of entries) functions.set(entry, [...(functions.get(entry) ?? []), id]);
    const chosen = [...first.slice(0, 2), ...others.slice(0, PROBED_LINES - 1).map(([location]) => location)];
    return chosen.map((location) => ({ id, location }));
  });
  const entries = [...functions].flatMap(([line, ids]) =>
    on(line)
      .slice(0, 1)
      .map((location) => ({ ids, location })),
  );
  return { path: file.path, probes, entries };
}

function search(script, path, map, ask) {
  const { scriptId, startLine } = script;
  const sources = map ? sourcesIn(map) : [];
  if (sources.length > 0) {
    const [locations, decoded] = [breakLocations(script, ask), new SourceMap(sources[0].payload)];
    return sources.map(({ file, source }) =>
      placesIn(file, locations, ({ lineNumber, columnNumber }) => {
        const entry = decoded.findEntry(lineNumber, columnNumber);
        return entry.generatedLine === lineNumber && entry.originalSource === source
          ? [entry.originalLine + 1, entry.originalColumn]
          : [];
      }),
    );
  }
  const file = fileAt(path, script);
  if (!file) return [];
  if (isAligned(ask("getScriptSource", { scriptId }).scriptSource, file))
    return [placesIn(file, breakLocations(script, ask), (at) => [at.lineNumber - startLine + 1, at.columnNumber])];
  if (file.path === path) giveUp(file, "it is transformed without a source map that leads back to it");
  return [];
}

/** The watched file that a script is, or may be a copy of. */
const fileAt = (path, { length }) =>
  plan.files.find((file) => file.path === path) ??
  plan.files.find((file) => file.length === length && (!path || basename(file.path) === basename(path)));

/** Many processes load the same script, and to search a bundle takes long. */
function cached({ hash, url, startLine }, find) {
  const file = join(__dirname, `${hash}-${startLine}-${url.length}.json`);
  const known = quietly(() => JSON.parse(readFileSync(file, "utf8")));
  if (known?.url === url) return known.found;
  const found = find();
  if (found.length > 0)
    quietly(() => {
      const draft = `${file}.${process.pid}.${threadId}`;
      writeFileSync(draft, JSON.stringify({ url, found }));
      renameSync(draft, file);
    });
  return found;
}

/** For each watched file in a script: where its stretches show that they ran, and where their functions do their work. */
function locate(script, ask) {
  const { url, scriptId } = script;
  if (url.startsWith("node:")) return [];
  const path = pathOf(url);
  const [, driver] = BROWSER_DRIVER.exec(url) ?? [];
  if (driver) record({ event: "unknown", reason: `the tests use ${driver}, which runs code elsewhere` });
  const isOwn = path && !INSTALLED.test(path);
  if (!isOwn && !fileAt(path, script)) return [];

  const map = path && script.sourceMapURL ? quietly(() => mapOf(script, path)) : undefined;
  const found = cached(script, () => search(script, path, map, ask));
  if (isOwn && path.startsWith(plan.root + sep))
    record({ event: "script", path, mapped: Boolean(map) || found.length > 0 });
  const inScript = (place) => ({ ...place, location: { ...place.location, scriptId } });
  return found.map((own) => ({ ...own, probes: own.probes.map(inScript), entries: own.entries.map(inScript) }));
}

module.exports = { locate };
