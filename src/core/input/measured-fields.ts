// The fields that the schemas of measurements are made of. The size of a request bounds them all.

import * as z from "zod/mini";

export const anyText = z.string();

export const texts = z.array(anyText);

/** Text that is stored in a column of its own, where PostgreSQL takes no NUL. */
export const columnText = anyText.check(z.refine((value) => !value.includes("\0"), "must not hold a NUL"));

export const pathText = columnText.check(z.maxLength(4096));

/** Other clients name files after a hash, so it must be safe in a path. */
export const hash = anyText.check(z.regex(/^\w{1,128}$/, "must be a hash"));

export const count = z.int().check(z.minimum(0));

/** A number that fits an integer column. */
export const columnCount = count.check(z.maximum(2 ** 31 - 1));

/** A list of paths that may have been cut short. */
export const changesSchema = z.object({ paths: texts, total: count });

export type Changes = z.output<typeof changesSchema>;
