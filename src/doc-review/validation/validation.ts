// Holds an edited note to the project's own schema and validator. Only a failure that the note did not have counts.

import type { Notice } from "../../core/errors/notices.ts";
import { clip, someOf } from "../../util/text/text.ts";
import type { FileCache } from "../documents/file-cache.ts";
import type { Note } from "../documents/reviewed-note.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { declaredSchemas } from "./declared-schemas.ts";
import { addedTo, failuresInOutput } from "./failures.ts";

export interface Validation {
  /** What is new in how this text fails, as words that follow "it", or undefined if nothing is. */
  newFailureIn(text: string): Promise<string | undefined>;
  /** What cannot be checked. */
  notices: Notice[];
}

const listed = (failures: string[]) =>
  someOf(
    failures.map((failure) => clip(failure, 300)),
    failures.length,
    5,
  );

/** Holds a text to the note's schemas alone. A broken schema is refused. */
export async function schemaValidation(fileCache: FileCache, note: Note): Promise<Validation> {
  const { schemas, unusable } = declaredSchemas(fileCache, note);
  const checks: ((text: string) => string | undefined)[] = [];
  for (const schema of schemas) {
    const failuresOf = await (await import("./json-schema.ts")).compile(fileCache, schema);
    if (typeof failuresOf === "string") {
      unusable.push(failuresOf);
      continue;
    }
    const before = failuresOf(note.text);
    checks.push((text) => {
      const added = addedTo(before, failuresOf(text));
      return added.length > 0 ? `breaks ${schema.path}: ${listed(added)}` : undefined;
    });
  }
  return {
    newFailureIn: async (text) => checks.map((check) => check(text)).find(Boolean),
    notices: unusable.map((why) => ({
      code: "UNVALIDATED",
      message: `A schema of ${note.path} is not applied, since ${why}.`,
    })),
  };
}

/** Adds the project's validator. It runs on the note as it is first, so that a missing program is refused before any call is paid for. */
export async function withValidation<T>(
  context: ReviewContext,
  fileCache: FileCache,
  note: Note,
  bytesOf: (text: string) => Buffer,
  use: (validation: Validation) => Promise<T>,
): Promise<T> {
  const bySchema = await schemaValidation(fileCache, note);
  return context.withValidator(note.path, async (validator) => {
    if (!validator) return use(bySchema);
    const before = await validator(bytesOf(note.text));
    const known = before.exitCode === 0 ? [] : failuresInOutput(before.lines, note.text);
    const said = listed(known.map(({ message }) => message)) || "nothing";
    const message = `The validator fails on ${note.path} as it is, so only what an edit adds to its output counts. It says: ${said}`;
    const runs = new Map([[note.text, before]]);
    return use({
      notices: [...bySchema.notices, ...(before.exitCode === 0 ? [] : [{ code: "UNVALIDATED", message } as const])],
      async newFailureIn(text) {
        const failure = await bySchema.newFailureIn(text);
        if (failure) return failure;
        const after = runs.get(text) ?? (await validator(bytesOf(text)));
        runs.set(text, after);
        const added = addedTo(known, failuresInOutput(after.lines, text));
        const isNew = after.exitCode !== 0 && (after.exitCode !== before.exitCode || added.length > 0);
        return isNew ? `fails the project's validator: ${listed(added) || `it exits ${after.exitCode}`}` : undefined;
      },
    });
  });
}
