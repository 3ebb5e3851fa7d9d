// The files that checkout code reads for the operations on a task's work.

import * as z from "zod/mini";
import { anyText, columnCount, pathText } from "../input/measured-fields.ts";

/** A file that holds a copy of the deliverable. */
export const fileCopySchema = z.object({
  name: anyText,
  /** Tells this file from every other, on any machine. */
  key: pathText,
  /** Null where there is no such file. */
  text: z.nullable(anyText),
  /** The revision that the file's writer says it was made from. */
  revision: z.optional(columnCount),
});

export type FileCopy = z.output<typeof fileCopySchema>;

/** The text that an audit or a review examines. */
export const examinedTextSchema = z.object({ name: anyText, content: anyText });

export type ExaminedText = z.output<typeof examinedTextSchema>;

/** A deliverable that is an ordinary file. */
export const deliverableFileSchema = z.object({ name: anyText, version: anyText, sha256: anyText, content: anyText });

export type DeliverableFile = z.output<typeof deliverableFileSchema>;
