import * as z from "zod/mini";
import { anyText } from "../input/measured-fields.ts";

/** The settings that decide what a check's pass means, with secrets masked. */
export const declarationSchema = z.object({ version: anyText, fields: z.record(anyText, anyText) });

export type Declaration = z.output<typeof declarationSchema>;
