import * as z from "zod/mini";
import type { Environment } from "../checkout/git.ts";
import { invalidSettings } from "../checkout/project/toml.ts";
import { validate } from "../core/validate.ts";
import { findHarness } from "../models/launch.ts";
import { type Profile, profileSchema } from "../models/profile.ts";
import { loadProfiles, type ProfileSource } from "../models/profiles.ts";
import type { Shelf } from "./shelf.ts";
import { parseYaml } from "./yaml.ts";

/** The profile of this name or the default one, once it is sure that it can be started. */
export function reviewProfile(shelf: Shelf, env: Environment, name: string | undefined): Profile {
  const profile = loadProfiles(shelf.layout.root, env, commonplaceProfiles(shelf)).choose(name);
  if ("harness" in profile) findHarness(profile.harness, env);
  return profile;
}

/** Their `flags` grant tools, which a harness does not get here. */
function commonplaceProfiles(shelf: Shelf): ProfileSource[] {
  const file = `${shelf.layout.commonplace}/review-profiles.yaml`;
  const text = shelf.layout.commonplace === null ? undefined : shelf.read(file).text;
  if (text === undefined) return [];
  const refuse = (message: string) =>
    invalidSettings(file, message, "Each of its profiles has harness, launch-model and effort.");
  const { harness, model, effort } = profileSchema().shape;
  const entry = z.object({
    harness: z.pipe(
      z.transform((name: unknown) => (name === "claude-code" ? "claude" : name)),
      harness,
    ),
    "launch-model": model,
    effort,
  });
  const document = parseYaml(text);
  if ("problem" in document) throw refuse(`${document.problem.message}.`);
  const schema = z.object({ default: z.optional(z.string()), profiles: z.record(z.string(), entry) });
  const parsed = validate(schema, document.value, (path) => path.join(".") || "It");
  if ("problem" in parsed) throw refuse(parsed.problem.message);
  const profiles = Object.entries(parsed.value.profiles).map(([name, { "launch-model": model, ...rest }]) => [
    name,
    { ...rest, model },
  ]);
  return [{ file, default: parsed.value.default, profiles: Object.fromEntries(profiles) }];
}
