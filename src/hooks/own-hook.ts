import { join } from "node:path";
import { parse } from "jsonc-parser";
import { HARNESSES, type HookedHarness } from "../harnesses/index.ts";
import type { Environment } from "../system/environment/environment.ts";
import { textOrEmpty } from "../system/files/files.ts";

/** Whether a harness that runs another's hooks also sends this event to a hook of its own, which then answers it. */
export async function hasOwnHook(harness: HookedHarness, event: string, env: Environment): Promise<boolean> {
  const { variables, loadSetup } = HARNESSES[harness];
  const file = join(env[variables.projectFolder ?? ""] ?? ".", (await loadSetup()).setup.hooksFile);
  const settings = parse(textOrEmpty(file));
  return (
    settings?.disableAllHooks !== true && JSON.stringify(settings?.hooks?.[event] ?? "").includes(` hook ${harness}`)
  );
}
