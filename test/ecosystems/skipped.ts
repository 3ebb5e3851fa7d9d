/** A test that gains a line which skips it. */
export const skipped = (path, text, skip) => [path, `${text}\n`, `${skip}\n${text}\n`];
