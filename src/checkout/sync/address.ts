// Which repository is meant, where its API is, and which token may be sent there.

import { VouchError } from "../../core/errors/errors.ts";
import { SECOND } from "../../core/input/duration.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { askGit, gitLines } from "../../system/git/git.ts";
import { cannotStart, runProcess } from "../../system/process/process.ts";
import { quoted } from "../../util/text/text.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Address {
  host: string;
  owner: string;
  repo: string;
}

const PUBLIC_HOST = "github.com";

export const formatAddress = ({ host, owner, repo }: Address): string => `${host}/${owner}/${repo}`.toLowerCase();

/** Reads [HOST/]OWNER/NAME, or a URL as git takes it. */
function tryAddress(text: string, env: Environment): Address | undefined {
  const path = text
    .replace(/^(?:ssh|git):\/\/(?:[^@/]*@)?([^:/]+)(?::\d+)?/, "$1")
    .replace(/^https?:\/\/(?:[^@/]*@)?/, "")
    .replace(/^[^@/]+@([^:/]+):\/?/, "$1/")
    .replace(/(?:\.git)?\/?$/, "");
  const [, host = env.GH_HOST || PUBLIC_HOST, owner, repo] =
    /^(?:([a-z\d][a-z\d.-]*(?::\d+)?)\/)?(\w[\w.-]*)\/(?!\.+$)([\w.-]+)$/i.exec(path) ?? [];
  if (!owner || !repo) return undefined;
  return { host: host.toLowerCase().replace(/^(?:www|ssh)\.(?=github\.com$)/, ""), owner, repo };
}

export function parseAddress(text: string, env: Environment): Address {
  const address = tryAddress(text, env);
  if (address) return address;
  throw new VouchError("invalid_input", `${quoted(text)} names no repository.`, "Write it as [HOST/]OWNER/NAME.");
}

/** The repository of `origin`, or else of the first remote. A remote that is a folder names none. */
export async function remoteAddress({ cwd, env }: Workspace): Promise<Address | undefined> {
  const remotes = await gitLines(["remote"], { cwd, env }).catch((): string[] => []);
  const name = remotes.includes("origin") ? "origin" : remotes[0];
  const url = name && (await askGit(["remote", "get-url", "--", name], { cwd, env }));
  return url && /^\w+:\/\/|^[^/]+@[^/]+:/.test(url) ? tryAddress(url, env) : undefined;
}

const isCloud = (host: string) => host === PUBLIC_HOST || host.endsWith(".ghe.com");

export function apiOf(host: string): string {
  if (isCloud(host)) return `https://api.${host}`;
  return `${/^(localhost|127\.0\.0\.1)(:|$)/.test(host) ? "http" : "https"}://${host}/api/v3`;
}

const [CLOUD_TOKENS, SERVER_TOKENS] = [
  ["GH_TOKEN", "GITHUB_TOKEN"],
  ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"],
];

/**
 * A remote or a team's ledger can name any host. So a token in a variable goes only to the host that the environment
 * itself names for it, which is stricter than `gh`.
 */
export function tokenInEnvironment(host: string, env: Environment): string | undefined {
  const chosen = env.GH_HOST?.toLowerCase();
  const ofWorkflow = env.GITHUB_SERVER_URL?.toLowerCase().replace(/^https?:\/\/|\/$/g, "");
  const names = [
    ...(host === chosen && !isCloud(host) ? SERVER_TOKENS : []),
    ...(host === (ofWorkflow || (chosen && isCloud(chosen) ? chosen : PUBLIC_HOST)) ? CLOUD_TOKENS : []),
  ];
  return names.map((name) => env[name]?.trim()).find(Boolean);
}

export async function tokenFor(workspace: Workspace, host: string): Promise<string> {
  const token = tokenInEnvironment(host, workspace.env) ?? (await loginOfGh(workspace, host));
  if (token) return token;
  const variables =
    host === PUBLIC_HOST ? "GITHUB_TOKEN" : `GH_HOST=${host} and ${(isCloud(host) ? CLOUD_TOKENS : SERVER_TOKENS)[0]}`;
  const hint = `Sign in with \`gh auth login --hostname ${host}\`, or set ${variables}.`;
  throw new VouchError("unauthenticated", `There is no token for ${host}.`, hint);
}

async function loginOfGh({ cwd, env: all, signal }: Workspace, host: string): Promise<string | undefined> {
  // `gh` would print one of these for whichever host it is asked about.
  const env = Object.fromEntries(
    Object.entries(all).filter(([name]) => !CLOUD_TOKENS.includes(name) && !SERVER_TOKENS.includes(name)),
  );
  const streams: Buffer[][] = [];
  const sink = () => {
    const chunks: Buffer[] = [];
    streams.push(chunks);
    return { write: (chunk: Buffer) => void chunks.push(chunk), end() {} };
  };
  try {
    const argv = ["gh", "auth", "token", "--hostname", host];
    const { exitCode } = await runProcess({ argv, cwd, env }, { timeoutMs: 30 * SECOND, signal, sink });
    return exitCode === 0 ? /^\S+$/.exec(String(Buffer.concat(streams[0] ?? [])).trim())?.[0] : undefined;
  } catch (error) {
    if (cannotStart(error)) return undefined;
    throw error;
  }
}
