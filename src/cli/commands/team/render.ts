import type { Output } from "../../../app/operations.ts";
import { EVERY_SPACE, type Roles } from "../../../core/operation/roles.ts";
import type { Identity } from "../../../ledger/access/identity.ts";
import { joined } from "../../../util/text/text.ts";
import { columns, localTime, moreOf, type Rendering, type Screen } from "../../output/output.ts";

function rolesText({ [EVERY_SPACE]: usual, ...own }: Roles): string {
  const named = Object.entries(own).map(([space, role]) => `${role} in ${space}`);
  return joined([...named, usual && (named.length > 0 ? `${usual} elsewhere` : usual)], ", ");
}

const kindText = ({ kind, person }: Pick<Identity, "kind" | "person">) =>
  kind === "person" ? "person" : `agent of ${person}`;

const actorText = (actor: Pick<Identity, "name" | "kind" | "person" | "roles">) =>
  `${actor.name} (${kindText(actor)}; ${rolesText(actor.roles)})`;

const day = (iso: string) => localTime(iso).slice(0, 10);

export function renderIdentity(identity: Identity): Rendering {
  return { lines: [joined([actorText(identity), identity.expires_at && `until ${day(identity.expires_at)}`], ", ")] };
}

export function renderConnected({ url, identity }: Output<"connect">): Rendering {
  if (!identity) return { lines: ["This clone is no longer connected, and its tokens are forgotten."] };
  return { lines: [`Connected to ${url} as ${actorText(identity)}.`], next: "vouch catch-up" };
}

export function renderNewToken(token: Output<"create_token">, { paint }: Screen): Rendering {
  return {
    lines: [
      `${token.id} for ${actorText(token)}, until ${day(token.expires_at)}. It is shown only now:`,
      paint("bold", token.token),
    ],
    next: "vouch connect URL --token -",
  };
}

export function renderTokens(page: Output<"list_tokens">): Rendering {
  if (page.total === 0) return { lines: ["No tokens."], next: "vouch token create NAME" };
  const rows = page.items.map((token) => [
    token.id,
    token.name,
    token.is_browser ? "browser" : kindText(token),
    rolesText(token.roles),
    token.state === "live" ? `until ${day(token.expires_at)}` : token.state,
  ]);
  return { lines: columns(rows), more: moreOf(page) };
}

export function renderRevoked({ items }: Output<"revoke_token">): Rendering {
  return { lines: items.map(({ id, name }) => `${id} of ${name} is revoked.`) };
}
