import { sessionRef } from "../../core/input/refs.ts";
import { visibleSessions } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { tokenHolders } from "../membership/presence.ts";

/** What an `@name` in a space can stand for: an actor, a session, or a member who has not been here yet. */
export async function addressBook(context: Context, space: string): Promise<string[]> {
  const sessions = await visibleSessions(context).select(["id", "name", "label"]).orderBy("id").execute();
  const invited = (await tokenHolders(context, space)).filter(({ mayEnter }) => mayEnter);
  return [
    ...sessions.flatMap(({ id, name, label }) => [name, label ?? name, sessionRef(id)]),
    ...invited.map(({ name }) => name),
    ...(context.settings.owner === null ? [] : [context.settings.owner]),
  ];
}

/** Whom a text addresses as `@name`, after those in `named`. The caller is told of each `@name` that reaches nobody. */
export async function addressedIn(
  context: Context,
  space: string,
  text = "",
  named: readonly string[] = [],
): Promise<string[]> {
  if (!text.includes("@")) return [...named];
  // Its patterns take a millisecond to load, which `add` and the hooks would pay.
  const { addressesIn, describeUnknown } = await import("../../core/task/addresses.ts");
  const given = named.map((name) => name.replace(/^@(?=.)/s, ""));
  const { names, unknown } = addressesIn(text, [...given, ...(await addressBook(context, space))]);
  for (const address of unknown) context.tell("UNKNOWN_NAME", describeUnknown(address));
  return [...given, ...names];
}
