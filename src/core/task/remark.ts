// What a reviewer says about one line of a handoff's diff.

import { clip } from "../../util/text/text.ts";

/** A line that was removed has only its old number. */
export type Side = "old" | "new";

export interface Remark {
  path: string;
  line: number;
  side: Side;
  message: string;
  /** The beginning of that line. It is null if the stored diff lacks the line. */
  text: string | null;
}

export const placeOf = ({ path, line, side }: Pick<Remark, "path" | "line" | "side">): string =>
  `${path}:${line}${side === "old" ? " (removed)" : ""}`;

const QUOTED_LENGTH = 80;

/** Its place and its line, short enough to leave most of a notice to the message. */
const headOf = (remark: Remark): string =>
  placeOf(remark) + (remark.text ? ` \`${clip(remark.text, QUOTED_LENGTH)}\`` : "");

export const describeRemark = (remark: Remark): string => `${headOf(remark)}: ${remark.message}`;

/** Takes the lines that these remarks quote out of a notice that describes one of them. */
export const withoutLines = (notice: string, remarks: readonly Remark[]): string =>
  remarks.reduce((text, remark) => text.replace(headOf(remark), () => placeOf(remark)), notice);
