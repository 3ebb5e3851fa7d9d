import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, filled, line, name, optional, positive, spaceField } from "../../core/input/input-fields.ts";
import type { DefinitionSuite, ProjectChecks } from "../../core/measurement/task-facts.ts";
import { DEFINITION_REFERENCE } from "../../core/task/definition.ts";
import { describeStopped } from "../../core/task/stopped-tasks.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { disclose, withoutDisclosing } from "../access/label.ts";
import { requirePerson } from "../access/permissions.ts";
import { mayRead } from "../access/reader.ts";
import { restrictionFields, viewAccess } from "../access/restriction.ts";
import { requireWritesEverywhere } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { fitPage, type Page, pagingFields, resumePaging } from "../context/paging.ts";
import { blocksIn } from "../definitions/blocks.ts";
import { type DefinitionView, viewDefinitions } from "../definitions/definition-view.ts";
import {
  definitionsInForce,
  discloseDefinition,
  noteIn,
  requireDefinition,
  unparsed,
} from "../definitions/definitions.ts";
import { type Entry, loadEntry } from "../entries/entries.ts";
import { recordEvent } from "../events/events.ts";
import { retire } from "../knowledge/dispute-and-retire.ts";
import { ifVersionField, requireCurrentEntry } from "../knowledge/succession.ts";
import { writeNote } from "../knowledge/write-note.ts";
import { closing } from "../notifications/items.ts";
import { authorOf, notify } from "../notifications/notifications.ts";
import { defineWrite } from "../reports/define-write.ts";
import { applyDefinition, applyingDefinitions, unfinishedUnder } from "../task-updates/apply-definition.ts";

const EXAMPLE = "It opens with ```platform task NAME, and has the keys purpose, tools and acceptance.";

const referenceField = () => described(name(), "Its note, such as note:42, or its name");

async function viewNote(context: Context, note: Entry): Promise<{ id: string; definitions: DefinitionView[] }> {
  disclose(context, note.ref);
  return { id: note.ref, definitions: await viewDefinitions(context, note.id) };
}

/** A bare name stands for its newest version in one of these states. */
async function noteOf(context: Context, given: string, states: DefinitionView["state"][]): Promise<Entry> {
  const [, named, number] = /^(note:)?\d+$/.test(given) ? [] : (DEFINITION_REFERENCE.exec(given) ?? []);
  if (named === undefined || number !== undefined) return loadEntry(context, number ?? given, ["note"]);
  const newest = (await viewDefinitions(withoutDisclosing(context))).find(
    (view) => view.name === named && states.includes(view.state),
  );
  return loadEntry(context, newest?.id ?? noteIn((await requireDefinition(context, named)).ref), ["note"]);
}

export const proposeDefinition = defineWrite({
  summary: "Write a note that holds a task definition, for a person to verify",
  fields: () => ({
    body: described(filled(), `The note, with a fenced TOML block. ${EXAMPLE}`),
    space: spaceField(),
    ...restrictionFields(),
  }),
  async handler(context, { body, ...placement }) {
    const blocks = blocksIn(body);
    const [problem] =
      blocks.length === 0
        ? ["The text has no `platform task` block."]
        : blocks.flatMap((block) => ("problem" in block ? block.problem : []));
    if (problem) throw new VouchError("invalid_definition", problem, EXAMPLE);
    const note = await writeNote(context, { ...placement, text: body, kind: "constraint" });
    return viewNote(context, note);
  },
});

/** A new version must also pass the check of the version in force, or it could simply drop that check. */
async function verifiable(context: Context, given: string) {
  requirePerson(context, "verify a definition");
  requireWritesEverywhere(context, "verify a definition");
  const note = await noteOf(context, given, ["proposed", "unparsed"]);
  await requireCurrentEntry(context, note, "verified");
  if (viewAccess(note).private)
    throw new VouchError("not_allowed", `${note.ref} is private.`, "Propose the definition to those who will use it.");
  const views = await viewDefinitions(context, note.id);
  const problem = views.find((view) => view.problem)?.problem;
  if (problem) throw unparsed(note.ref, problem);
  if (views.length === 0) throw new VouchError("invalid_definition", `${note.ref} holds no definition.`, EXAMPLE);
  const current = (await definitionsInForce(context)).filter((known) => views.some((view) => view.name === known.name));
  const isNew = views.some(({ verified }) => verified === null);
  return {
    note,
    views,
    isNew,
    checks: isNew ? unique([...current, ...views].flatMap(({ terms }) => terms?.verify_with ?? [])) : [],
  };
}

export const definitionSuite = defineOperation({
  summary: "Name the checks that must pass before a definition is verified",
  effect: "read",
  input: () => z.strictObject({ id: name() }),
  async handler(context, { id }) {
    const { note, checks, views } = await verifiable(context, id);
    return { note: note.ref, version: note.version, checks, stops: views.flatMap(({ stops }) => stops) };
  },
});

export const verifyDefinition = defineWrite({
  summary: "Put the definitions in a note in force (people only)",
  sideEffects: () => ({ starts: "checks" }),
  fields: () => ({
    id: referenceField(),
    if_version: optional(positive(), "Refuse unless its text is still at this version"),
    dry_run: optional(z.boolean(), "Only show it, with the running tasks that it would stop"),
  }),
  async handler(context, input, suite: DefinitionSuite | undefined) {
    const { db, caller, now } = context;
    const { note, views, isNew, checks } = await verifiable(context, input.id);
    if ([input.if_version, suite?.version].some((version) => version !== undefined && version !== note.version))
      throw new VouchError(
        "conflict",
        `${note.ref} has been edited meanwhile.`,
        `Read it again: vouch show ${note.ref}`,
      );
    if (input.dry_run) return viewNote(context, note);
    const unmet = checks.filter((check) => !suite?.passed.includes(check));
    if (unmet.length > 0) {
      const hint = `Run this in a checkout in which it passes. See why with: vouch run ${unmet[0]}`;
      throw new VouchError("proof_required", `${note.ref} cannot be verified until ${someOf(unmet)} passes.`, hint);
    }
    if (!isNew) return viewNote(context, note);

    const event = await applyingDefinitions(context, note, async () => {
      await db
        .updateTable("definitions")
        .set({ verified_by: caller.name, verified_at: now })
        .where("entry_id", "=", note.id)
        .execute();
      return recordEvent(context, note, {
        type: "verified",
        ref: note.ref,
        definitions: views.map((view) => view.name),
        checks,
      });
    });
    await closing(db, now).where("entry_id", "=", note.id).where("code", "=", "VERIFY").execute();
    const message = `${caller.name} verified your ${note.ref}.`;
    await notify(context, { event, about: note }, { to: [authorOf(context, note)], code: "VERIFIED", message });
    for (const { name, stops } of views.filter(({ stops }) => stops.length > 0))
      context.tell(
        "OUT_OF_FORCE",
        `Stopped until moved to this version: ${describeStopped(stops)}.`,
        `vouch definition move ${name}`,
      );
    const needsTools = views.some(({ terms }) => terms?.tools.length);
    if (needsTools && !Object.keys(context.settings).some((key) => key.startsWith("grants.tools.")))
      context.tell("NO_GRANTS", "No agent has been granted a tool yet.", "vouch config set grants.tools.AGENT '*'");
    return viewNote(context, note);
  },
});

export const retireDefinition = defineWrite({
  summary: "Take a version of a definition out of force, by retiring its note. An earlier one then comes back",
  fields: () => ({
    id: referenceField(),
    reason: optional(line(), "Why it no longer applies"),
    if_version: ifVersionField(),
  }),
  async handler(context, input) {
    const note = await noteOf(context, input.id, ["in-force"]);
    if ((await viewDefinitions(context, note.id)).length === 0)
      throw new VouchError(
        "invalid_definition",
        `${note.ref} holds no definition.`,
        `To retire it: vouch retire ${note.ref}`,
      );
    await retire(context, note, { if_version: input.if_version, reason: input.reason ?? "The definition is retired." });
    return viewNote(context, note);
  },
});

export const moveTasks = defineWrite({
  summary: "Move the open tasks of a definition to the version that is in force (people only)",
  fields: () => ({ name: described(name(), "The definition") }),
  async handler(context, input, project: ProjectChecks | undefined) {
    requirePerson(context, "move tasks to another version of their definition");
    const current = await requireDefinition(context, input.name);
    const outdated = (await unfinishedUnder(context, current.name)).filter(
      (task) => task.definition !== current.ref && mayRead(context.reader, task),
    );
    // The newest task goes first, so that a task is restricted before the tasks that it waits on.
    for (const task of outdated.toReversed()) await applyDefinition(context, task, current, project);
    discloseDefinition(context, current.ref);
    return { definition: current.ref, moved: outdated.map(({ ref }) => ref) };
  },
});

export const listDefinitions = defineOperation({
  summary: "List the task definitions that are in force or wait for a person",
  effect: "read",
  input: () =>
    z.strictObject({ all: optional(z.boolean(), "Include outdated and retired versions"), ...pagingFields() }),
  async handler(context, given): Promise<Page<DefinitionView>> {
    const paging = resumePaging(context, listDefinitions, given);
    const all = (await viewDefinitions(withoutDisclosing(context))).filter(
      ({ state }) => paging.input.all || (state !== "outdated" && state !== "retired"),
    );
    const [last = -1] = paging.after ?? [];
    const items = all.slice(last + 1, last + 1 + paging.fetch);
    const positions = items.map((_, index) => [last + 1 + index]);
    const page = fitPage(paging, { items, positions, total: all.length, command: "vouch definition list" });
    disclose(context, ...page.items.map(({ id }) => id));
    return page;
  },
});
