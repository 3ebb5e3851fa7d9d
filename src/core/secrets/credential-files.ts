// The files that, by their name, exist to hold secrets.

import { VouchError } from "../errors/errors.ts";

const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults|schema|pub|[cm]?[jt]s|py|md)$/i;

const ENVIRONMENT_FILE = /(^|\/)(\.env(rc)?([._-][^/]+)?|[^/]+\.env|\.dev\.vars|\.flaskenv)$/;

const OTHERS =
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)[^/.]*|[._]netrc|\.(npmrc|pypirc|pgpass|git-credentials|htpasswd|my\.cnf|s3cfg)|credentials|kubeconfig|\.?(credentials|secrets?|client_secret[^/]*|service[-_]?account[^/]*)\.(json|ya?ml|toml))$|\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$/i;

export const isEnvironmentFile = (path: string): boolean => ENVIRONMENT_FILE.test(path) && !TEMPLATE.test(path);

export const isCredentialFile = (path: string): boolean => isEnvironmentFile(path) || OTHERS.test(path);

/** For a file that a user names in order to copy it into the ledger. */
export function unlessCredentials(path: string): string {
  if (!isCredentialFile(path.replaceAll("\\", "/"))) return path;
  const hint = "Name its path instead. If it holds none, copy it under another name.";
  throw new VouchError("invalid_input", `By its name, ${path} holds credentials, which Vouch never copies.`, hint);
}
