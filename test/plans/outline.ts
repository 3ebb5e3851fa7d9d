import { readPlan } from "../../src/core/plan/plan.ts";

export const itemsOf = (text, name = "notes.md") => readPlan(text, name).items;

/** Each item as "PARENT > ID TITLE MARK < DEPENDENCIES". */
export function outline(text, name) {
  const items = itemsOf(text, name);
  const nameAt = (position) => items[position].id ?? items[position].title;
  return items.map(({ parent, id, title, mark, stated }) =>
    [
      parent !== null && `${nameAt(parent)} >`,
      id,
      title,
      mark !== "open" && `(${mark})`,
      stated.length > 0 && `< ${stated.map(nameAt)}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}
