import { VouchError } from "../core/errors/errors.ts";
import type { Environment } from "../system/environment/environment.ts";
import type { Api, ApiProfile, DeclaredProfile } from "./profile-schema.ts";

// Decides where an API profile sends text, and with which key. Anyone who can change a repository can change its
// profiles. So those are trusted only to reach the provider's own address, or this machine without a key.

const PROVIDERS = {
  anthropic: { url: "https://api.anthropic.com/v1", key_env: "ANTHROPIC_API_KEY", url_env: "ANTHROPIC_BASE_URL" },
  openai: { url: "https://api.openai.com/v1", key_env: "OPENAI_API_KEY", url_env: "OPENAI_BASE_URL" },
};

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

interface User {
  env: Environment;
  /** Each is `ORIGIN`, or `VARIABLE=ORIGIN`. */
  allow: readonly string[];
  userFile: string;
}

export function destinationOf(
  declared: DeclaredProfile & { name: string; api: Api },
  isOwn: boolean,
  { env, allow, userFile }: User,
): Pick<ApiProfile, "url" | "key_env"> {
  const { name, api } = declared;
  const provider = PROVIDERS[api];
  const usual = env[provider.url_env] || provider.url;
  const url = parseUrl(
    declared.url ?? usual,
    declared.url === undefined ? provider.url_env : `The url of the profile ${name}`,
  );
  const isUsual = declared.url === undefined || url.origin === new URL(provider.url).origin;
  const key_env = declared.key_env ?? (isUsual ? provider.key_env : null);
  const isLocal = LOOPBACK.includes(url.hostname);

  const permission = key_env === null ? url.origin : `${key_env}=${url.origin}`;
  const isTrusted = isOwn || (key_env === null ? isLocal : isUsual && key_env === provider.key_env);
  if (!isTrusted && !allow.some((entry) => entry.replace(/\/$/, "") === permission)) {
    throw new VouchError(
      "not_allowed",
      `This repository's profile ${name} would send ${key_env === null ? "your text" : `the key in ${key_env}`} to ${url.origin}.`,
      `If you trust that, add allow = ["${permission}"] at the top of ${userFile}, or set VOUCH_ALLOW to the same.`,
    );
  }
  const lacksKey = key_env !== null && !env[key_env];
  if (lacksKey && !(isLocal && declared.key_env === undefined))
    throw new VouchError(
      "no_profile",
      `The profile ${name} needs a key, and ${key_env} is not set.`,
      "Export it, or choose another profile.",
    );
  // Anthropic's own tools are given the address without its version.
  const version = api === "anthropic" && !/\/v1\/?$/.test(url.pathname) ? "/v1" : "";
  return { url: url.origin + url.pathname.replace(/\/$/, "") + version, key_env: lacksKey ? null : key_env };
}

function parseUrl(text: string, label: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search)) return url;
  const hint = "Give one such as http://localhost:11434/v1, with no password or query.";
  throw new VouchError("invalid_config", `${label} is not the address of an API.`, hint);
}
