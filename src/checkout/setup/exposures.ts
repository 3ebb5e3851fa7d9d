import { existsSync } from "node:fs";
import { ownKeyFile } from "../attest/keys.ts";
import { connectionFile } from "../repository/repository.ts";
import { addressOf, readConnection } from "../workspace/connection.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Exposure {
  what: string;
  place: string;
  remedy: string;
}

/** Where an agent that runs with the person's rights could read their token or their signing key. */
export async function exposuresOf(workspace: Workspace): Promise<Exposure[]> {
  const { checkout, env } = workspace;
  const inherited = (name: string) => `${name}, if it is started from this shell`;
  const [token, key] = ["a person's token", "your signing key"];
  const exposures = [
    checkout &&
      readConnection(checkout)?.tokens?.person && {
        what: token,
        place: connectionFile(checkout),
        remedy: "Run vouch connect --forget, and connect with an agent's token alone.",
      },
    (await holdsPersonsToken(workspace)) && {
      what: token,
      place: inherited("VOUCH_TOKEN"),
      remedy: "Start agents without it, or with an agent's token in it.",
    },
    existsSync(ownKeyFile(env)) && {
      what: key,
      place: ownKeyFile(env),
      remedy: "Deny agents that folder, or keep the key out of their reach and name it with --key.",
    },
    env.VOUCH_SIGNING_KEY && { what: key, place: inherited("VOUCH_SIGNING_KEY"), remedy: "Start agents without it." },
  ];
  return exposures.flatMap((exposure) => exposure || []);
}

/** A token that no server vouches for as an agent's may be a person's. */
async function holdsPersonsToken({ checkout, env, probe }: Workspace): Promise<boolean> {
  if (!env.VOUCH_TOKEN) return false;
  try {
    const address = await addressOf(readConnection(checkout), env, "person");
    return (await probe(address, undefined)).kind === "person";
  } catch {
    return true;
  }
}
