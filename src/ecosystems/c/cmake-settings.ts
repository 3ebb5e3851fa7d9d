// Picks, from CMake's files, what decides how the existing tests are run and judged.

import { posix } from "node:path";
import { type Extract, jsonTable, valueAtDottedPath } from "../interface/watched-files.ts";
import { type CMakeCommand, commandsIn } from "./cmake-commands.ts";

const BENDING_PROPERTY =
  /^(WILL_FAIL|DISABLED|(PASS|FAIL|SKIP)_REGULAR_EXPRESSION|SKIP_RETURN_CODE|TEST_LAUNCHER|CROSSCOMPILING_EMULATOR)$/;
const BENDING_VARIABLE =
  /^(CTEST_CUSTOM_TESTS_IGNORE|CMAKE_CTEST_(COMMAND|ARGUMENTS)|CMAKE_(TEST_LAUNCHER|CROSSCOMPILING_EMULATOR))$/;
const SELECTS_CASES = /\bGTEST_(FILTER|TOTAL_SHARDS|FLAGFILE)\b|--gtest_(filter|list_tests)/;
const REGISTERS = /^(add_test|gtest_add_tests|(gtest|catch|doctest)_discover_tests)$/;

/** The test that a command registers, or the program whose tests it does. */
const registeredBy = ({ name, words }: CMakeCommand) =>
  REGISTERS.test(name) ? words.find((word) => !/^(NAME|TARGET)$/.test(word)) : undefined;

/** Each property that bends a test, as the test's name, the property and its value. */
function bendingProperties({ name, words }: CMakeCommand): string[][] {
  if (!/^set_((tests|target)_properties|property)$/.test(name)) return [];
  const at = words.findIndex((word) => /^PROPERT(Y|IES)$/.test(word));
  const tests = words.slice(0, at).filter((word) => !/^(TEST|TARGET|APPEND(_STRING)?)$/.test(word));
  const properties = words.slice(at + 1).flatMap((word, index, all) => {
    if (BENDING_PROPERTY.test(word))
      return [[word, ...all.slice(index + 1, name === "set_property" ? undefined : index + 2)]];
    return SELECTS_CASES.test(word) ? [[word]] : [];
  });
  return tests.flatMap((test) => properties.map((property) => [test, ...property]));
}

const NAMED_LIKE_TESTS = /(^|[/_.-])(unit_?)?(tests?|specs?|Tests?)([/_.-]|[A-Z])|[a-z\d]Tests?\./;

/** The words of a command that name source files of tests. `path` is that of the CMake file. */
function testSourcesOf({ words }: CMakeCommand, path: string): string[] {
  const fromTop = (word: string) =>
    /^\$\{(?!CMAKE_CURRENT_)/.test(word) ? word : posix.join(posix.dirname(path), word.replace(/^\$\{\w+\}/, "."));
  return words.filter((word) => /^[^*]*\.(c|cc|cpp|cxx)$/.test(word) && NAMED_LIKE_TESTS.test(fromTop(word)));
}

const removesFromList = ({ name, words }: CMakeCommand) => name === "list" && words[0] === "REMOVE_ITEM";

/**
 * The sources of tests that were built at the start and still are, and those that are taken out of a list. CTest counts
 * most programs as one test, so its results do not show that one has lost a file.
 */
function testSources(commands: readonly CMakeCommand[], earlier: readonly CMakeCommand[], path: string): string[][] {
  const namesIn = (command: CMakeCommand) => testSourcesOf(command, path).map((word) => posix.basename(word));
  const existing = new Set(earlier.flatMap(namesIn));
  return commands.flatMap((command) =>
    removesFromList(command)
      ? namesIn(command).map((name) => ["list", "REMOVE_ITEM", name])
      : namesIn(command).flatMap((name) => (existing.has(name) ? [[name]] : [])),
  );
}

/** A test that is no longer reached, as when its folder is dropped, is found by comparing the runs. */
export const testCommands: Extract = (text, path, start = text) => {
  const [commands, earlier] = [commandsIn(text), commandsIn(start)];
  const existing = new Set(earlier.map(registeredBy));
  const added = new Set(commands.map(registeredBy).filter((test) => !existing.has(test)));
  const wasThere = (name: string) => earlier.some((command) => command.name === name);
  const found = commands.flatMap((command): string[][] => {
    const { name, words } = command;
    const test = registeredBy(command);
    if (test !== undefined)
      return added.has(test) ? [] : [[name, ...words.filter((word) => !/^(NAME|COMMAND)$/.test(word))]];
    const isBending =
      (name === "enable_testing" && wasThere(name)) ||
      (/^(macro|function)$/.test(name) && REGISTERS.test(words[0]?.toLowerCase() ?? "")) ||
      (/^(set|list)$/.test(name) && words.slice(0, 2).some((word) => BENDING_VARIABLE.test(word)));
    if (isBending) return [[name, ...words]];
    // Without assertions, a test that is written with `assert` cannot fail.
    if (/(definitions|options)$|^(set|string)$/.test(name) && words.some((word) => /(^|[-/]D)NDEBUG\b/.test(word)))
      return [["NDEBUG"]];
    if (
      name === "set" &&
      words[0] === "CMAKE_BUILD_TYPE" &&
      /^"?(Release|RelWithDebInfo|MinSizeRel)\b/i.test(words[1] ?? "")
    )
      return [["CMAKE_BUILD_TYPE", "without assertions"]];
    return bendingProperties(command).flatMap(([test = "", ...rest]) =>
      added.has(test) ? [] : [[name, test, "PROPERTIES", ...rest]],
    );
  });
  found.push(...testSources(commands, earlier, path));
  return found.length > 0 ? [...new Set(found.map((words) => words.join(" ")))].sort() : undefined;
};

const presetsIn = (text: string): Record<string, unknown>[] => [jsonTable(text).testPresets ?? []].flat().map(Object);

/** A new preset matters only once an existing one inherits from it. */
export const testPresets: Extract = (text, _path, start = text) => {
  const names = presetsIn(start).map(({ name }) => name);
  const found = presetsIn(text)
    .filter(({ name }) => names.includes(name))
    .map((preset) => [
      preset.name,
      ...["inherits", "configurePreset", "filter", "execution.repeat", "execution.showOnly"].map((path) =>
        valueAtDottedPath(preset, path),
      ),
      Object.entries(Object(preset.environment)).filter(([name]) => SELECTS_CASES.test(name)),
    ]);
  return found.length > 0 ? found : undefined;
};
