import { loadProfiles, type ProfileSource, type Profiles } from "../../models/profiles.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import { loadProject } from "./project.ts";

/** The model profiles that a user has in this project. `others` come from files other than its settings. */
export function projectProfiles(root: string, env: Environment, others: readonly ProfileSource[] = []): Profiles {
  const { profile, profiles } = loadProject(root);
  return loadProfiles(env, { file: PROJECT_FILE, default: profile, profiles }, others);
}
