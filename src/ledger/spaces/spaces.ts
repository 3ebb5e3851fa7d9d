import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, line, name, optional, spaceField, spaceName } from "../../core/input/input-fields.ts";
import { sessionRef } from "../../core/input/refs.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { someOf } from "../../util/text/text.ts";
import { visibleSpaces, visibleTasks } from "../access/visibility.ts";
import { requireWritesEverywhere } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf, fitPage, type Page, pagingFields, resumePaging } from "../context/paging.ts";
import { DEFAULT_SPACE } from "../context/settings.ts";
import { entryOf } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { recordEvent } from "../events/events.ts";
import { ensureSpace, saveMembership, spaceOf } from "../membership/membership.ts";
import { defineWrite } from "../reports/define-write.ts";
import { saveSession } from "../sessions/sessions.ts";
import { ownTasks } from "../task-views/own-tasks.ts";

export interface SpaceView {
  space: string;
  about: string;
  joined: boolean;
  /** Whether a call that names no space works in it. */
  current: boolean;
  open_tasks: number;
}

export interface Membership {
  space: string;
  /** The caller's session, by which others can mention just this one. */
  session: string;
  spaces: string[];
  /** The space of a call that names none. */
  current: string;
}

const membership = ({ session }: Context, space: string, current: string): Membership => ({
  space,
  session: sessionRef(session.id),
  spaces: session.spaces,
  current,
});

export const listSpaces = defineOperation({
  summary: "List the spaces, and which of them you are in",
  effect: "read",
  input: () => z.strictObject(pagingFields()),
  async handler(context, given): Promise<Page<SpaceView>> {
    const { session } = context;
    const paging = resumePaging(context, listSpaces, given);
    const spaces = visibleSpaces(context);
    const rows = await spaces
      .selectAll()
      .where("id", ">", paging.after?.[0] ?? 0)
      .orderBy("id")
      .limit(paging.fetch)
      .execute();
    const items = [];
    for (const { name, about } of rows) {
      const open_tasks = await countOf(
        visibleTasks(context).where("space", "=", name).where("status", "in", OPEN_STATUSES),
      );
      items.push({
        space: name,
        about,
        joined: session.spaces.includes(name),
        current: name === session.home,
        open_tasks,
      });
    }
    return fitPage(paging, {
      items,
      positions: rows.map(({ id }) => [id]),
      total: await countOf(spaces),
      command: "vouch space list",
    });
  },
});

async function join(context: Context, space: string, label?: string): Promise<Membership> {
  const { session, caller } = context;
  if (!session.spaces.includes(space)) await recordEvent(context, null, { type: "joined", space });
  await saveMembership(context, space, null);
  await saveSession(context, { space, label });
  if (label !== undefined) await indexEntry(context, await entryOf(context, "session", session.id));
  return membership(context, space, caller.space ?? space);
}

export const createSpace = defineWrite({
  summary: "Make a space for a project or a team, and join it",
  fields: () => ({ space: described(spaceName(), "Its name"), about: optional(line(), "What it is for") }),
  async handler(context, { space, about }) {
    requireWritesEverywhere(context, "make a space");
    if (!(await ensureSpace(context.db, space, about)))
      throw new VouchError("conflict", `The space ${space} exists.`, `Join it: vouch space join ${space}`);
    await recordEvent(context, null, { type: "space_created", space });
    return join(context, space);
  },
});

export const joinSpace = defineWrite({
  summary: "Join a space. You then work in it, unless vouch.toml names another",
  isPersonal: true,
  fields: () => ({
    space: spaceField("The space (default: the project's)"),
    name: optional(name(), "A name for this session, by which others can find and mention it"),
  }),
  handler: async (context, input) => join(context, await spaceOf(context, input.space), input.name),
});

export const leaveSpace = defineWrite({
  summary: "Leave a space. A session that is in none is retired",
  isPersonal: true,
  fields: () => ({ space: spaceField() }),
  async handler(context, input): Promise<Membership> {
    const { session, caller, now } = context;
    const space = await spaceOf(context, input.space);
    const held = (await ownTasks(context, [space])).filter(
      ({ status, holder }) => status === "doing" && holder !== null,
    );
    if (held[0])
      throw new VouchError(
        "wrong_status",
        `You still hold ${someOf(held.map(({ id }) => id))} in ${space}.`,
        `Finish it, or let go: vouch release ${held[0].id}`,
      );
    if (session.spaces.includes(space)) {
      await recordEvent(context, null, { type: "left", space });
      await saveMembership(context, space, now);
    }
    if (space !== session.home) return membership(context, space, session.home);
    const next = session.spaces.includes(DEFAULT_SPACE) ? DEFAULT_SPACE : (session.spaces[0] ?? space);
    await saveSession(context, { space: next });
    return membership(context, space, caller.space ?? next);
  },
});
