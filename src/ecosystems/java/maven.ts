import { failureOutsideTests, type LineReader, type LineRule, runStart } from "../interface/line-rules.ts";
import type { Extract, WatchedFile } from "../interface/watched-files.ts";
import type { XmlElement } from "../interface/xml.ts";
import { decidingOptions } from "./variables.ts";

/** A flaky test is among those that were run, and not among the failures. */
const totals: LineReader = ([, all, failures, errors, skips], tally, runner) => {
  const [failed, skipped] = [Number(failures) + Number(errors), Number(skips)];
  tally.count(runner, { passed: Number(all) - failed - skipped, failed, skipped });
  tally.end(runner);
};

export const lines: LineRule[] = [
  [/^(?:\[INFO\] )? T E S T S$/, runStart],
  // The line for one class goes on with its time.
  [
    /^(?:\[[A-Z]+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})(?:, Flakes: \d+)?$/,
    totals,
  ],
  [/^\[ERROR\] {3}([A-Z][\w$]*\.[\w$]+)(?:[:>]\S+)? /, ([, name = ""], tally) => tally.name(name, "failed")],
  [/^\[ERROR\] .*The forked VM terminated without properly saying goodbye/, failureOutsideTests],
  [/^\[INFO\] (?:Tests are skipped|No tests to run)\.$/, (_, tally, runner) => tally.count(runner, {})],
];

const TEST_PLUGIN = /^maven-(surefire|failsafe)-plugin$/;

const TEST_PROPERTY =
  /^(skip(Tests|ITs|Exec)?|maven\.(test\.(?!redirect).*|main\.skip)|testFailureIgnore|(it\.)?test|(excludedG|g)roups|(surefire|failsafe)\.(?!.*version).*|argLine)$/i;

const COSMETIC =
  /^(trimStackTrace|redirectTestOutputToFile|printSummary|reportFormat|useFile|forkCount|reuseForks|threadCount|runOrder|\w+Reporter|encoding|id)$/;

const textIn = ({ children }: XmlElement, name: string) => children.find((part) => part.name === name)?.text ?? "";

/** Each value below an element, with the path that leads to it. */
function valuesOf({ name, text, children }: XmlElement): string[] {
  if (COSMETIC.test(name)) return [];
  if (children.length > 0) return children.flatMap(valuesOf).map((value) => `${name}/${value}`);
  const value = name === "argLine" ? decidingOptions(text).join(" ") : text;
  return value ? [`${name}=${value}`] : [];
}

function settingsIn(element: XmlElement): string[] {
  const { name, children } = element;
  const named = (wanted: RegExp) => children.filter((part) => wanted.test(part.name)).flatMap(valuesOf);
  if (name === "properties") return named(TEST_PROPERTY);
  if (/^test(Source|Output)Directory$/.test(name)) return valuesOf(element);
  if (name === "plugin") {
    const id = textIn(element, "artifactId");
    const values = named(/^(configuration|executions)$/);
    const deciding = TEST_PLUGIN.test(id)
      ? values
      : values.filter(
          (value) => id === "maven-compiler-plugin" && /\/(skip\w*|test(In|Ex)cludes|failOnError)\b/.test(value),
        );
    return deciding.map((value) => `${id}/${value}`);
  }
  const inside = children.flatMap(settingsIn);
  return name === "profile" && inside.length > 0
    ? [...inside, ...named(/^activation$/)].map((value) => `profile ${textIn(element, "id")}/${value}`)
    : inside;
}

const testSettings: Extract = async (text) => {
  const { parseXml } = await import("../interface/xml.ts");
  const project = parseXml(text);
  // Maven reads more than XML allows, such as HTML's entities. Text that hides its settings so is watched whole.
  if (!project) return text;
  const found = settingsIn(project);
  // A setting may take its value from any property.
  const properties = project.children.find(({ name }) => name === "properties")?.children ?? [];
  const used = properties.filter(
    ({ name }) => !/version/i.test(name) && found.some((value) => value.includes(`\${${name}}`)),
  );
  return found.length > 0 ? [...found, ...used.flatMap(valuesOf)].sort() : undefined;
};

const options: Extract = (text) => decidingOptions(text.replace(/^\s*#.*/gm, "")).join(" ") || undefined;

export const settings: WatchedFile[] = [
  { path: /(^|\/)pom\.xml$/, extract: testSettings },
  { path: /(^|\/)\.mvn\/(maven|jvm)\.config$/, extract: options },
];
