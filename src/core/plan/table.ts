// Reads a table that has a row for each task.

import { markNamed, readTitle, type Title, withoutEmphasis } from "./title.ts";

export interface Row {
  title: Title;
  /** Its other cells, each as a line such as "Depends on: T001". */
  fields: string[];
}

/** Undefined for a table without columns for a title and a status, since most tables are about something else. */
export function taskRows(rows: readonly string[][]): Row[] | undefined {
  const [header = [], ...body] = rows.map((row) => row.map(withoutEmphasis));
  const column = (name: RegExp) => header.findIndex((cell) => name.test(cell));
  const [numbers, statuses] = [column(/^(?:(?:task )?id|#|no\.?)$/i), column(/^(?:status|state|done)$/i)];
  const titles = column(/^(?:task(?: name)?|title|todo|action|work item)$/i);
  if (titles < 0 || statuses < 0) return undefined;
  return body.map((cells) => {
    const [title, status = ""] = [readTitle(cells[titles] ?? ""), cells[statuses]];
    const id = /^[\w.-]{0,60}\d[a-z]?$/i.exec(cells[numbers] ?? "")?.[0] ?? title.id;
    const mark = markNamed(status) ?? readTitle(status).mark ?? title.mark ?? "open";
    const fields = header.flatMap((name, at) =>
      [numbers, titles, statuses].includes(at) || /^[-–—]?$/.test(cells[at] ?? "") ? [] : `${name}: ${cells[at]}`,
    );
    return { title: { ...title, id, mark, hasBox: true }, fields };
  });
}
