import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { type Environment, userFolder } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { readText } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Workspace } from "../workspace/workspace.ts";

const HINTS = {
  private: "Leave the key out to use your own, or make one: openssl genpkey -algorithm ed25519 -out key.pem",
  public: "Give the signer's signing-key.pub, or make it from their key: openssl pkey -in key.pem -pubout",
};

const publicHalf = (key: KeyObject) => (key.type === "public" ? key : createPublicKey(key));

export const keyId = (key: KeyObject): string => sha256(publicHalf(key).export({ type: "spki", format: "der" }));

function parseKey(type: keyof typeof HINTS, pem: string, label: string): KeyObject {
  const refuse = (what: string) => new VouchError("invalid_input", `${label} is ${what}.`, HINTS[type]);
  // OpenSSL would ask the terminal for the passphrase.
  if (pem.includes("ENCRYPTED")) throw refuse("a key with a passphrase, which Vouch cannot ask for");
  let key: KeyObject;
  try {
    key = type === "private" ? createPrivateKey(pem.trim()) : createPublicKey(pem.trim());
  } catch {
    throw refuse(/OPENSSH|^ssh-/.test(pem) ? "in OpenSSH's format, not PEM" : `not a ${type} key in PEM`);
  }
  if (key.asymmetricKeyType !== "ed25519") throw refuse(`a key of type ${key.asymmetricKeyType}, not Ed25519`);
  return key;
}

export const readKey = (type: keyof typeof HINTS, file: string): KeyObject => parseKey(type, readText(file), file);

export const ownKeyFile = (env: Environment): string => join(userFolder(env), "signing-key.pem");

/**
 * Picks the key in `file`, or else VOUCH_SIGNING_KEY, or else the user's own key, whose public half it writes beside
 * it.
 */
export function signingKey(
  { cwd, env, caller }: Workspace,
  file: string | undefined,
): { key: KeyObject; publicFile: string | null } {
  if (file !== undefined) return { key: readKey("private", resolve(cwd, file)), publicFile: null };
  if (env.VOUCH_SIGNING_KEY)
    return { key: parseKey("private", env.VOUCH_SIGNING_KEY, "VOUCH_SIGNING_KEY"), publicFile: null };
  if (caller.kind === "agent")
    throw new VouchError(
      "not_allowed",
      "An agent may not sign with a person's key.",
      "Ask your person to run this, or give a key of your own with --key.",
    );
  const [privateFile, publicFile] = [ownKeyFile(env), join(userFolder(env), "signing-key.pub")];
  if (!existsSync(privateFile)) createKey(privateFile);
  const key = readKey("private", privateFile);
  writeAtomically(publicFile, publicHalf(key).export({ type: "spki", format: "pem" }));
  return { key, publicFile };
}

/** An existing key is kept, since another process may just have created it and signed with it. */
function createKey(file: string): void {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  writeAtomically(file, pem, { mode: 0o600, overwrite: false });
}
