import * as z from "zod/mini";
import type { Operation } from "../../core/operation/operation.ts";
import type { SideEffects } from "../../core/operation/side-effects.ts";
import { type Trail, trailField } from "../../core/task/trail.ts";
import { type Context, defineOperation } from "../context/context.ts";

type WithTrail<Fields> = z.ZodMiniObject<Fields & { trail: ReturnType<typeof trailField> }, z.core.$strict>;

interface Write<Fields extends z.core.$ZodLooseShape, Result, Measured> {
  summary: string;
  isPersonal?: boolean;
  sideEffects?(input: object): SideEffects;
  fields(): Fields;
  handler(context: Context, input: z.output<WithTrail<Fields>>, measured: Measured | undefined): Promise<Result>;
}

/**
 * Declares a public write, which also takes a trail. The trail is filed with whatever the reply is about, unless the
 * handler has filed it and returns a `report_id`.
 */
export function defineWrite<Fields extends z.core.$ZodLooseShape, Result extends object, Measured = never>({
  fields,
  handler,
  ...declaration
}: Write<Fields, Result, Measured>): Operation<Context, WithTrail<Fields>, Result & { report_id?: string }, Measured> {
  return defineOperation({
    ...declaration,
    effect: "write",
    input: () => z.strictObject({ ...fields(), trail: trailField() }) as WithTrail<Fields>,
    async handler(context, input, measured: Measured | undefined) {
      const result = await handler(context, input, measured);
      const { trail } = input as { trail?: Trail };
      if (!trail || "report_id" in result) return result;
      const { fileReport } = await import("./reports.ts");
      return { ...result, report_id: await fileReport(context, trail, subjectsOf(result)) };
    },
  });
}

/** The subjects of a write's reply. A revision of work is about its task, even where it has an id of its own. */
function subjectsOf(result: { id?: string; items?: { id: string }[]; revision?: number; task?: string }): string[] {
  const id = result.revision === undefined ? result.id : result.task;
  return id === undefined ? (result.items ?? []).map(({ id }) => id) : [id];
}
