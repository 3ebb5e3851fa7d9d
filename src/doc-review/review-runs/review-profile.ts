import * as z from "zod/mini";
import { HARNESSES, HOOKED_HARNESSES } from "../../harnesses/index.ts";
import { findHarness, isInstalled } from "../../models/launch-harness.ts";
import { type Profile, profileSchema } from "../../models/profile-schema.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { readYaml } from "../documents/yaml.ts";
import type { PassEffort, ReviewContext } from "./review-context.ts";

/** The named profile, or else the one for that effort, or else the default. It is refused if its harness is not installed. */
export function reviewProfile(
  fileCache: FileCache,
  context: ReviewContext,
  name: string | undefined,
  effort?: PassEffort,
): Profile {
  const { env } = context;
  const commonplace = commonplaceProfiles(fileCache);
  const forEffort = effort && (context.profileFor(effort) ?? commonplace?.effort?.[effort]);
  const { choose, defaultName, isAnyDeclared } = context.profiles(commonplace ? [commonplace] : []);
  // A user who has declared profiles has not agreed to use any other.
  const fallback = isAnyDeclared ? undefined : installedReviewProfile(env);
  const profile = choose(name ?? forEffort ?? defaultName ?? fallback);
  if ("harness" in profile) findHarness(profile.harness, env);
  return profile;
}

function installedReviewProfile(env: Environment): string | undefined {
  const harness = HOOKED_HARNESSES.find((name) => HARNESSES[name].models?.reviewProfile && isInstalled(name, env));
  return harness && HARNESSES[harness].models?.reviewProfile;
}

/** The profiles of a Commonplace knowledge base. Their `flags` are ignored, since those grant tools. */
function commonplaceProfiles(fileCache: FileCache) {
  const file = `${fileCache.layout.commonplace}/review-profiles.yaml`;
  const text = fileCache.layout.commonplace === null ? undefined : fileCache.read(file).text;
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
