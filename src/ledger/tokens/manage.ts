import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY, isoTime, parseDuration } from "../../core/input/duration.ts";
import { described, listOf, name, optional } from "../../core/input/input-fields.ts";
import { actorKey, actorName, isActorName } from "../../core/operation/caller.ts";
import {
  EVERY_SPACE,
  isRunner,
  isWithin,
  ROLES,
  type Role,
  type Roles,
  roleIn,
  writes,
} from "../../core/operation/roles.ts";
import { didYouMean, quoted, shellWord, someOf, unique } from "../../util/text/text.ts";
import { isOwner, isPerson, requirePerson } from "../access/permissions.ts";
import { isPersonsName } from "../access/reader.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { fitPage, type Page, pagingFields, resumePaging } from "../context/paging.ts";
import { isNamedIn } from "../context/settings.ts";
import { recordEvent } from "../events/events.ts";
import { knownSpace } from "../membership/membership.ts";
import { issueToken, revoke, rolesOf, type Token, tokenRef } from "./token.ts";

export interface TokenView {
  id: string;
  name: string;
  kind: Token["kind"];
  /** The token's holder, or the person whom that agent works for. */
  person: string;
  roles: Roles;
  /** Whether it is a browser's, made by a sign-in link. */
  is_browser: boolean;
  state: "live" | "expired" | "revoked";
  created_by: string;
  created_at: string;
  expires_at: string;
}

const LIFETIME = 90 * DAY;

const refuse = (message: string, hint: string) => new VouchError("not_allowed", message, hint);

function viewToken({ now }: Context, token: Token): TokenView {
  return {
    id: tokenRef(token.id),
    name: token.name,
    kind: token.kind,
    person: token.person,
    roles: rolesOf(token),
    is_browser: token.purpose === "browser",
    state: token.revoked_at !== null ? "revoked" : token.expires_at <= now ? "expired" : "live",
    created_by: actorName(token.creator),
    created_at: isoTime(token.created_at),
    expires_at: isoTime(token.expires_at),
  };
}

function ownsAll(context: Context, roles: Roles): boolean {
  const own = context.token?.roles ?? {};
  return isOwner(context) || (isPerson(context) && Object.keys(roles).every((space) => roleIn(own, space) === "owner"));
}

const actorField = () =>
  name().check(
    z.refine(
      (text) => isActorName(text) && !text.includes("/"),
      'must be one line without "/", and not me, open or my-agent',
    ),
  );

export const createToken = defineOperation({
  summary: "Make a token for an agent or a person to reach a server with (owners only). It is shown once",
  effect: "write",
  input: () =>
    z.strictObject({
      name: described(actorField(), "Whom it is for"),
      person: optional(z.boolean(), "It is for a person, not an agent"),
      works_for: optional(actorField(), "The person whom the agent works for (default: you)"),
      role: optional(
        z.enum(ROLES),
        "owner, member, runner or read-only (default: member; for the ledger's owner, owner)",
      ),
      spaces: optional(
        listOf(name()).check(z.minLength(1)),
        "Only this space; as SPACE=ROLE, with a role of its own; * for all others",
      ),
      expires: optional(
        name().check(
          z.refine((text) => parseDuration(text) !== undefined, "must be a duration such as 30d, up to 10y"),
        ),
        "How long it lasts (default: 90d)",
      ),
    }),
  async handler(context, input): Promise<TokenView & { token: string }> {
    const { caller, settings, now } = context;
    requirePerson(context, "make a token");
    if (input.person && input.works_for !== undefined)
      throw new VouchError("invalid_input", "A person works for nobody.", "Give --person or --for, not both.");
    const kind = input.person ? "person" : "agent";
    const usual = input.role ?? (input.person && input.name === settings.owner ? "owner" : "member");
    const roles = await rolesFrom(context, input.spaces ?? [EVERY_SPACE], usual);
    if (!ownsAll(context, roles))
      throw refuse("Only an owner of a space may make a token for it.", `Ask ${settings.owner} to run this.`);
    if (kind === "agent" && Object.values(roles).includes("owner"))
      throw refuse("An agent cannot be an owner.", "Make it a member, or add --person.");
    if (isRunner(roles) && (kind === "person" || Object.values(roles).some(writes)))
      throw refuse(
        "A runner must not also do the work that it vouches for.",
        "Give it no --person, and no other role but read-only.",
      );
    const person = input.person ? input.name : (input.works_for ?? caller.name);
    await requireFreeName(context, input.name, kind);
    if (!input.person && person !== caller.name) await requireFreeName(context, person, "person");
    if (input.works_for !== undefined && !(await isKnownPerson(context, person)))
      context.tell("UNKNOWN_NAME", `Nobody named ${person} has a token or has been here. Check the spelling.`);
    const namesake = input.person && (await namesakeOf(context, person));
    if (namesake)
      context.tell(
        "UNKNOWN_NAME",
        `${person} is a new person here, with none of the tasks or groups of ${namesake}.`,
        `vouch token create ${shellWord(namesake)} --person`,
      );

    const expires_at = now + (parseDuration(input.expires ?? "") ?? LIFETIME);
    const grant = { name: input.name, kind, person, roles, expires_at, creator: actorKey(caller) } as const;
    const { token, secret } = await issueToken(context, { ...grant, purpose: "api" });
    await recordEvent(context, null, { type: "token_created", token: tokenRef(token.id), name: input.name });
    return { ...viewToken(context, token), token: secret };
  },
});

async function isKnownPerson(context: Context, name: string): Promise<boolean> {
  const token = await context.db.selectFrom("tokens").select("id").where("name", "=", name).executeTakeFirst();
  return token !== undefined || isPersonsName(context, name);
}

/** Finds someone whom a new name may have been meant for, as "lena" may be for git's "Lena Berg". */
async function namesakeOf(context: Context, name: string): Promise<string | undefined> {
  if (await isKnownPerson(context, name)) return undefined;
  const people = context.db.selectFrom("sessions").select("name").distinct().where("actor", "like", "person:%");
  const firstWord = (text: string) => text.toLowerCase().split(/[ .@]/)[0];
  const known = isOwner(context) ? (await people.orderBy("name").execute()).map((person) => person.name) : [];
  return [context.settings.owner ?? [], known].flat().find((other) => firstWord(other) === firstWord(name));
}

async function rolesFrom(context: Context, given: readonly string[], usual: Role): Promise<Roles> {
  const roles: [string, Role][] = [];
  for (const item of given) {
    const [, space = "", asked = usual] = /^([^=]*)(?:=(.*))?$/s.exec(item) ?? [];
    const role = ROLES.find((known) => known === asked);
    if (!role) throw new VouchError("invalid_input", `There is no role ${quoted(asked)}.`, didYouMean(asked, ROLES));
    roles.push([space === EVERY_SPACE ? space : await knownSpace(context, space), role]);
  }
  return Object.fromEntries(roles);
}

/** Groups, clearances, inboxes and claims go by name, so whoever gets a token under a name becomes that actor. */
async function requireFreeName(context: Context, name: string, kind: Token["kind"]): Promise<void> {
  const { db, caller, settings } = context;
  const tokens = await db
    .selectFrom("tokens")
    .selectAll()
    .where("name", "=", name)
    .where("purpose", "=", "api")
    .execute();
  const session = await db.selectFrom("sessions").select("id").where("name", "=", name).executeTakeFirst();
  const isTheirs =
    tokens.length > 0
      ? tokens.every(({ creator }) => creator === actorKey(caller))
      : session === undefined && !isNamedIn(settings, name);
  if (!isOwner(context) && name !== caller.name && !isTheirs)
    throw refuse(`The name ${name} is taken.`, `Choose another, or ask ${settings.owner} to make the token.`);
  const isOtherKind = tokens.some((token) => token.kind !== kind && token.revoked_at === null);
  if (isOtherKind || (kind === "agent" && (await isPersonsName(context, name))))
    throw new VouchError(
      "conflict",
      `${name} is ${kind === "agent" ? "a person" : "an agent"} here.`,
      kind === "agent" ? "Add --person, or give the agent a name of its own." : "Choose another name.",
    );
}

/**
 * The tokens that the caller may manage: their own and their agents', if no stronger than the one shown, and those that
 * cover only spaces which the caller owns.
 */
async function tokensInReach(context: Context): Promise<Token[]> {
  const { db, caller, token: shown } = context;
  const all = db.selectFrom("tokens").selectAll().where("purpose", "!=", "link").where("parent_id", "is", null);
  return (await all.orderBy("id").execute()).filter((token) =>
    isPerson(context)
      ? (token.person === caller.name && (!shown || isWithin(rolesOf(token), shown.roles))) ||
        ownsAll(context, rolesOf(token))
      : token.id === shown?.id && token.kind === "agent",
  );
}

export const listTokens = defineOperation({
  summary: "List the tokens that are yours, your agents', or for spaces that you own",
  effect: "read",
  input: () => z.strictObject({ all: optional(z.boolean(), "Include expired and revoked ones"), ...pagingFields() }),
  async handler(context, given): Promise<Page<TokenView>> {
    const paging = resumePaging(context, listTokens, given);
    const tokens = (await tokensInReach(context)).filter(
      (token) => paging.input.all || viewToken(context, token).state === "live",
    );
    const page = tokens.filter(({ id }) => id > (paging.after?.[0] ?? 0)).slice(0, paging.fetch);
    return fitPage(paging, {
      items: page.map((token) => viewToken(context, token)),
      positions: page.map(({ id }) => [id]),
      total: tokens.length,
      command: "vouch token list",
    });
  },
});

export const revokeToken = defineOperation({
  summary: "Revoke a token, or all of one name. Its open streams end",
  effect: "write",
  isPersonal: true,
  input: () => z.strictObject({ id: described(name(), "A token such as token:3, or a name") }),
  async handler(context, input): Promise<{ items: TokenView[] }> {
    const tokens = await tokensInReach(context);
    const named = tokens.filter(({ name }) => name === input.id);
    const chosen = named.length > 0 ? named : tokens.filter(({ id }) => [tokenRef(id), `${id}`].includes(input.id));
    if (chosen.length === 0) {
      // The message does not repeat what was given, since that may be the secret itself.
      const hint = "Give its id or its holder's name, as `vouch token list` shows them.";
      throw new VouchError("not_found", "There is no such token.", hint);
    }
    await revoke(
      context,
      chosen.map(({ id }) => id),
    );
    for (const { id, name, revoked_at } of chosen)
      if (revoked_at === null) await recordEvent(context, null, { type: "token_revoked", token: tokenRef(id), name });
    const live = tokens.filter((token) => !chosen.includes(token) && viewToken(context, token).state === "live");
    const isGone = (person: string) =>
      chosen.some(({ name }) => name === person) && !live.some(({ name }) => name === person);
    const agents = unique(live.flatMap(({ kind, name, person }) => (kind === "agent" && isGone(person) ? name : [])));
    if (agents[0])
      context.tell(
        "AGENTS_REMAIN",
        `Their agents still have tokens: ${someOf(agents)}.`,
        `vouch token revoke ${shellWord(agents[0])}`,
      );
    return { items: chosen.map((token) => viewToken(context, { ...token, revoked_at: context.now })) };
  },
});
