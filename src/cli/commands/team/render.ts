import type { Output } from "../../../app/operations.ts";
import { EVERY_SPACE, isRunner, type Roles } from "../../../core/operation/roles.ts";
import type { Identity } from "../../../ledger/access/identity.ts";
import { joined, shellWord, unique } from "../../../util/text/text.ts";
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

export function renderConnected({ url, identity, dry_run, own_ledger }: Output<"connect">): Rendering {
  if (!identity) return { lines: ["This clone is no longer connected, and its tokens are forgotten."] };
  const { contents, brought, ids = [] } = own_ledger ?? {};
  const lines = [`${dry_run ? "Would connect" : "Connected"} to ${url} as ${actorText(identity)}.`];
  if (dry_run) lines.push(`Would bring ${contents ?? "nothing"} from this clone's own ledger.`);
  if (brought) lines.push(`Brought ${contents} from this clone's own ledger.`);
  if (ids[0]) {
    const former = shellWord(`${identity.person}/${ids[0].from}`);
    lines.push(
      `What was brought has these ids now, and an old one is written as ${former}:`,
      ...columns(idRanges(ids)),
    );
  }
  return { lines, next: dry_run ? "vouch connect URL --bring" : "vouch catch-up" };
}

/** Joins consecutive ids, as in "T-1 … T-9 → T-41 … T-49". */
function idRanges(ids: readonly { from: string; to: string }[]): string[][] {
  const after = (ref: string) => ref.replace(/\d+$/, (number) => `${Number(number) + 1}`);
  const ranges: (typeof ids)[number][][] = [];
  for (const id of ids) {
    const last = ranges.at(-1)?.at(-1);
    if (last && after(last.from) === id.from && after(last.to) === id.to) ranges.at(-1)?.push(id);
    else ranges.push([id]);
  }
  const ends = (range: typeof ids, side: "from" | "to") => unique([range[0]?.[side], range.at(-1)?.[side]]).join(" … ");
  return ranges.map((range) => [`  ${ends(range, "from")}`, `→ ${ends(range, "to")}`]);
}

export function renderNewToken(token: Output<"create_token">, { paint }: Screen): Rendering {
  return {
    lines: [
      `${token.id} for ${actorText(token)}, until ${day(token.expires_at)}. It is shown only now:`,
      paint("bold", token.token),
    ],
    next: isRunner(token.roles)
      ? "keep it as a secret of your CI, which passes it on as ledger-token or VOUCH_TOKEN"
      : "vouch connect URL --token -",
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
