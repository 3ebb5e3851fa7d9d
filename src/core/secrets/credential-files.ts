// The files that, by their name, exist to hold secrets.

import { VouchError } from "../errors/errors.ts";

const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults|schema|pub|[cm]?[jt]s|py|md)$/i;

const ENVIRONMENT_FILE = /(^|\/)(\.env(rc)?([._-][^/]+)?|[^/]+\.env|\.dev\.vars|\.flaskenv)$/;

const CREDENTIALS =
  /(^|\/)\.?(id_(rsa|dsa|ecdsa|ed25519)[^/.]*|_?netrc|pgpass(\.conf)?|git-credentials|htpasswd|kubeconfig|vault[-_]?(pass(word)?|token)(\.txt)?|(credentials|secrets?|client_secret[^/]*|service[-_]?account[^/]*)\.(json|ya?ml|toml|txt|csv)|(token|passwords?|api[-_]?key)\.txt)$|(^|\/)\.(secrets?|token|dockercfg|docker\/config\.json|kube\/config|aws\/credentials)$|\.(p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)$/i;

/** Settings, of which some are secrets. */
const SETTINGS = /(^|\/)\.(npmrc|yarnrc(\.yml)?|pypirc|my\.cnf|s3cfg)$/i;

/** Scripts, certificates and tests' data have these names too. */
const DOUBTFUL =
  /(^|\/)(\.?credentials|secrets?|(?<!(locales?|i18n|lang)\/.*)auth\.json)$|\.(pem|key|der|pk8|tfvars)$/i;

/** What editors, file managers and people add to the name of a copy. */
const OF_A_COPY =
  /(?<=^|\/)\.?#|([~#]|[._-](bak|backup|old|orig|save|copy|tmp|sw[op]|\d{1,14})){1,4}$|( -)? (copy( \d+)?|\(\d+\))(?=(\.\w+)?$)/gi;

const originalOf = (path: string) => path.replace(OF_A_COPY, "");

export const isEnvironmentFile = (path: string): boolean =>
  /env|vars/.test(path) && ENVIRONMENT_FILE.test(originalOf(path)) && !TEMPLATE.test(originalOf(path));

/** Whether its name leaves no doubt, so that nothing of it is kept or shown. */
export const isCredentialFile = (path: string): boolean =>
  isEnvironmentFile(path) || CREDENTIALS.test(originalOf(path));

export const isDoubtfulFile = (path: string): boolean => DOUBTFUL.test(originalOf(path));

export const mayHoldCredentials = (path: string): boolean =>
  isCredentialFile(path) || isDoubtfulFile(path) || SETTINGS.test(originalOf(path));

/** For a file that a user names in order to copy it into the ledger. */
export function unlessCredentials(path: string): string {
  if (!mayHoldCredentials(path.replaceAll("\\", "/"))) return path;
  const hint = "Name its path instead. If it holds none, copy it under another name.";
  throw new VouchError("invalid_input", `By its name, ${path} holds credentials, which Vouch never copies.`, hint);
}
