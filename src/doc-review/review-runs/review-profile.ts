import * as z from "zod/mini";
import { loadProject } from "../../checkout/project/project.ts";
import { projectProfiles } from "../../checkout/project/project-profiles.ts";
import { HARNESSES, HOOKED_HARNESSES } from "../../harnesses/index.ts";
import { findHarness, isInstalled } from "../../models/launch-harness.ts";
import { type Profile, profileSchema } from "../../models/profile-schema.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { readYaml } from "../documents/yaml.ts";

/** How much judgment a pass takes. A project can give each its own profile. */
export type PassEffort = "simple" | "judgment";

/** The profile of this name, or else the one for that effort, or else the default; once it is sure that it can be started. */
export function reviewProfile(
  shelf: FileCache,
  env: Environment,
  name: string | undefined,
  effort?: PassEffort,
): Profile {
  const { root } = shelf.layout;
  const commonplace = commonplaceProfiles(shelf);
  const forEffort = effort && (loadProject(root).review.effort?.[effort] ?? commonplace?.effort?.[effort]);
  const { choose, defaultName, isAnyDeclared } = projectProfiles(root, env, commonplace ? [commonplace] : []);
  // Whoever has declared profiles has not agreed to another.
  const fallback = isAnyDeclared ? undefined : installedReviewProfile(env);
  const profile = choose(name ?? forEffort ?? defaultName ?? fallback);
  if ("harness" in profile) findHarness(profile.harness, env);
  return profile;
}

function installedReviewProfile(env: Environment): string | undefined {
  const harness = HOOKED_HARNESSES.find((name) => HARNESSES[name].models?.reviewProfile && isInstalled(name, env));
  return harness && HARNESSES[harness].models?.reviewProfile;
}

/** Their `flags` grant tools, which a harness does not get here. */
function commonplaceProfiles(shelf: FileCache) {
  const file = `${shelf.layout.commonplace}/review-profiles.yaml`;
  const text = shelf.layout.commonplace === null ? undefined : shelf.read(file).text;
  if (text === undefined) return undefined;
  const { harness, model, effort } = profileSchema().shape;
  const shortName = z.transform(
    (name: unknown) =>
      HOOKED_HARNESSES.find((known) => name !== undefined && HARNESSES[known].models?.otherName === name) ?? name,
  );
  const schema = z.object({
    default: z.optional(z.string()),
    effort: z.optional(z.record(z.string(), z.string())),
    profiles: z.record(z.string(), z.object({ harness: z.pipe(shortName, harness), "launch-model": model, effort })),
  });
  const { value } = readYaml(file, text, schema, "Each of its profiles has harness, launch-model and effort.");
  const profiles = Object.entries(value.profiles).map(
    ([name, { "launch-model": model, ...rest }]) => [name, { ...rest, model }] as const,
  );
  return { ...value, file, profiles: Object.fromEntries(profiles) };
}
