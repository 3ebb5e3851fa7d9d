import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { VouchError } from "../core/errors/errors.ts";
import { MINUTE, parseDuration } from "../core/input/duration.ts";
import { line, listOf, name } from "../core/input/input-fields.ts";
import { parseSettings } from "../core/input/toml.ts";
import { validate } from "../core/input/validate.ts";
import { HARNESSES, HOOKED_HARNESSES, isHooked } from "../harnesses/index.ts";
import { type Environment, userFolder } from "../system/environment/environment.ts";
import { readText } from "../system/files/files.ts";
import { didYouMean, quoted, unique } from "../util/text/text.ts";
import { destinationOf } from "./api-address.ts";
import { APIS, type DeclaredProfile, type Profile, profileName, profileSchema } from "./profile-schema.ts";

/** The profiles of one file, and its default. */
export interface ProfileSource {
  file: string;
  default?: string | undefined;
  profiles: Record<string, DeclaredProfile>;
  /** Whether the user wrote it, and not whoever could change a repository. */
  isOwn?: boolean;
}

const DEFAULT_TIMEOUT = 10 * MINUTE;

/** Each harness is a profile, and so is each of the models that it lists. */
const BUILT_IN: Record<string, DeclaredProfile> = Object.fromEntries(
  HOOKED_HARNESSES.flatMap((harness) => [
    [harness, { harness }],
    ...(HARNESSES[harness].models?.profiles ?? []).map((model) => [model, { harness, model }]),
  ]),
);

export const userFile = (env: Environment): string => join(userFolder(env), "config.toml");

function loadUserSettings(env: Environment) {
  const file = userFile(env);
  const schema = z.strictObject({
    profile: z.optional(name()),
    profiles: z.optional(z.record(profileName(), profileSchema())),
    allow: z.optional(listOf(line())),
  });
  const hint = 'Under [profiles.NAME], keys look like api = "anthropic" and model = "…".';
  const {
    profile,
    profiles = {},
    allow = [],
  } = parseSettings(file, existsSync(file) ? readText(file) : "", schema, hint);
  const source: ProfileSource = { file, default: profile, profiles, isOwn: true };
  return { source, allow: [...allow, ...(env.VOUCH_ALLOW?.split(",") ?? [])].map((entry) => entry.trim()) };
}

export interface Profiles {
  /** The profile of this name, or the default one. It refuses one that may not or cannot be used. */
  choose(name?: string): Profile;
  /** What `choose` takes where it is given no name. */
  defaultName: string | undefined;
  /** Whether any file declares a profile. */
  isAnyDeclared: boolean;
}

/** The user's own profiles come first, then those of the project's settings, then those of its other files. */
export function loadProfiles(env: Environment, project: ProfileSource, others: readonly ProfileSource[]): Profiles {
  const user = loadUserSettings(env);
  const declared = [user.source, project, ...others];
  const names = unique(declared.flatMap(({ profiles }) => Object.keys(profiles)));
  const defaultName =
    env.VOUCH_PROFILE ||
    declared.find((source) => source.default !== undefined)?.default ||
    (names.length === 1 ? names[0] : undefined);
  return {
    defaultName,
    isAnyDeclared: names.length > 0,
    choose(name = defaultName) {
      const known = unique([...names, ...Object.keys(BUILT_IN)]);
      if (name === undefined) {
        const hint = `Add --profile with one of ${known.join(", ")}, or anthropic:MODEL or openai:MODEL; or set profile = "NAME" at the top of ${project.file}.`;
        throw new VouchError("no_profile", "No model has been chosen.", hint);
      }
      const source = declared.find(({ profiles }) => Object.hasOwn(profiles, name));
      const found = source?.profiles[name] ?? (Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : spelledOut(name));
      if (!found) throw new VouchError("no_profile", `There is no profile ${quoted(name)}.`, didYouMean(name, known));
      return resolve(name, found, source, { env, allow: user.allow, userFile: user.source.file });
    },
  };
}

/** A name of the form `HARNESS:MODEL` or `API:MODEL` is a profile in itself. */
function spelledOut(name: string): DeclaredProfile | undefined {
  const [, way, model] = /^(\w+):(.+)$/.exec(name) ?? [];
  const api = APIS.find((known) => known === way);
  const parsed = validate(profileSchema(), isHooked(way) ? { harness: way, model } : { api, model }, String);
  return (api || isHooked(way)) && "value" in parsed ? parsed.value : undefined;
}

function resolve(
  name: string,
  declared: DeclaredProfile,
  source: ProfileSource | undefined,
  user: Parameters<typeof destinationOf>[2],
): Profile {
  const { harness, api, model, effort, price, timeout, retries, args, max_tokens } = declared;
  const refuse = (complaint: string, hint: string) =>
    new VouchError("invalid_config", `${source?.file}: the profile ${name} ${complaint}.`, hint);
  const common = { name, effort, price, timeout_ms: parseDuration(timeout ?? "") ?? DEFAULT_TIMEOUT };
  const stray = (...keys: (keyof DeclaredProfile)[]) => keys.find((key) => declared[key] !== undefined);
  if (harness) {
    const key = stray(
      "api",
      "url",
      "key_env",
      "max_tokens",
      ...(HARNESSES[harness].models?.lacksEffort ? (["effort"] as const) : []),
    );
    if (key) throw refuse(`has ${key}, which does not go with harness = "${harness}"`, "Remove one of the two.");
    // A harness's flags can point it at another address, or run a program.
    if (args && !source?.isOwn)
      throw refuse("has args, which a repository may not give", `Move it to ${user.userFile}.`);
    // A harness retries by itself before it gives up, so Vouch does not by default.
    return { ...common, harness, model, retries: retries ?? 0, args: args ?? [] };
  }
  if (!api)
    throw refuse(
      "names no way to a model",
      `Add harness = "${HOOKED_HARNESSES[0]}", or api = "anthropic" or "openai".`,
    );
  if (args) throw refuse("has args, which are for a harness", "Remove them.");
  if (!model) throw refuse("names no model", 'Add model = "…".');
  const destination = destinationOf({ ...declared, name, api }, source?.isOwn ?? false, user);
  return { ...common, api, model, retries: retries ?? 1, max_tokens, ...destination };
}
