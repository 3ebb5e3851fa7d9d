// Finds the variables of a run that can select tests or load code.

import { LIMITS } from "../../core/input/limits.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { VariableRule } from "../../ecosystems/interface/run-support.ts";
import { secretMask } from "../../system/environment/secrets.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { clip, compareText } from "../../util/text/text.ts";
import type { Check } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import type { SupportedRun } from "./run-support.ts";
import { testSwitches } from "./test-switches.ts";

/** These load code into programs of every ecosystem. Other memory allocators are a common and harmless use. */
const COMMON: VariableRule[] = [
  {
    name: /LD_PRELOAD|DYLD_INSERT_LIBRARIES/,
    isHarmless: (value) =>
      value.split(/[:\s]+/).every((path) => /^(\/(usr|lib)\S*\/)?lib((je|tc|mi)malloc|eatmydata)[^/]*$/.test(path)),
  },
];

const VALUE_LENGTH = 300;

export interface RunVariable {
  name: string;
  /** With secrets masked. */
  value: string;
  /** Whether it may bend the run, and the check does not declare it. */
  concern: Concern | undefined;
}

export function variablesOf(
  { place, supports }: SupportedRun,
  check: Pick<Check, "name" | "env" | "kind">,
): RunVariable[] {
  const rules = [
    ...COMMON,
    ...(check.kind === "tests" ? testSwitches(place) : []),
    ...supports.flatMap(({ variables = [] }) => variables),
  ].map((rule) => ({
    ...rule,
    name: new RegExp(`^(?:${rule.name.source})$`, rule.name.flags),
  }));
  const { mask } = secretMask(place.env, place.root);
  const found = Object.entries(place.env).flatMap(([name, whole = ""]) => {
    const own = whole.trim() === "" ? [] : rules.filter((rule) => rule.name.test(name));
    if (own.length === 0) return [];
    const value = clip(mask(whole), VALUE_LENGTH);
    const isHarmless = Object.hasOwn(check.env, name) || own.every((rule) => rule.isHarmless?.(whole, place));
    const message = `it ran with ${name}=${value}, which can change what is checked. Unset it, or declare it under checks.${check.name}.env in ${PROJECT_FILE}`;
    const concern = plainConcern("environment", fingerprint(["variable", check.name, name, whole]), message);
    return [{ name, value, concern: isHarmless ? undefined : concern }];
  });
  return found
    .sort((a, b) => Number(!a.concern) - Number(!b.concern) || compareText(a.name, b.name))
    .slice(0, LIMITS.concerns);
}
