import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";
import { type CMakeCommand, commandsIn } from "./cmake-commands.ts";

/** An option for the ordinary tests, as opposed to one such as `BUILD_FUZZ_TESTS`. */
const TESTS_OPTION = /^((\w+_)?(BUILD|ENABLE|WITH)_([A-Z\d]+_)?|[A-Z\d]+_)?(UNIT_?)?TEST(S|ING)?$/i;
const SPECIAL_TESTS = /FUZZ|BENCH|PERF|CUDA|GPU|INTEGRATION|SLOW|STRESS|SYSTEM|NETWORK|MANUAL|SKIP|DISABLE|(^|_)NO_/i;

const enablesTests = ({ name, words }: CMakeCommand) =>
  name === "enable_testing" || (name === "include" && words[0] === "CTest");

function optionsToTurnOn(commands: readonly CMakeCommand[]): string[] {
  return commands.flatMap(({ name, words: [option = "", , value = "OFF"] }) =>
    name === "option" && TESTS_OPTION.test(option) && !SPECIAL_TESTS.test(option) && /^(OFF|NO|FALSE|0)$/i.test(value)
      ? ` -D${option}=ON`
      : [],
  );
}

export function detect(folder: ProjectFolder): DetectedCommands {
  const commands = commandsIn(folder.read("CMakeLists.txt"));
  // CTest finds tests only from the folder that enables them.
  const below = commands.flatMap(({ name, words: [path = ""] }) =>
    name === "add_subdirectory" && /^(unit_?)?tests?$/i.test(path) ? path : [],
  );
  const from = ["", ...below.map((path) => `${path}/`)].find((path) =>
    commandsIn(folder.read(`${path}CMakeLists.txt`)).some(enablesTests),
  );
  if (from === undefined) return {};
  const build = folder.list("build").length > 0 && !folder.has("build/CMakeCache.txt") ? "build/ctest" : "build";
  const steps = [
    `cmake -S . -B ${build}${optionsToTurnOn(commands).join("")}`,
    `cmake --build ${build}`,
    `ctest --test-dir ${`${build}/${from}`.slice(0, -1)} --output-on-failure`,
  ];
  return {
    tests: {
      run: ["sh", "-c", steps.join(" && ")],
      from: `${from}CMakeLists.txt`,
      needs: ["cmake", "ctest"],
      outputs: [build],
    },
  };
}
