import { VouchError } from "../../../core/errors/errors.ts";
import type { OtherField } from "../../../core/import/import-formats.ts";
import { SECOND } from "../../../core/input/duration.ts";
import { grouped } from "../../../util/text/text.ts";
import { type Backlog, type ForeignTask, foreignTask, type Skip } from "../foreign-task.ts";
import { jsonItems } from "../json-items.ts";
import type { TextFile } from "../text-file.ts";
import { type Fields, isFields, itemsOf, textFrom, textsFrom } from "../values.ts";

// Reads a board as Trello's "Export as JSON" writes it. A card's lists, people, checklists and comments lie beside it.

const PARTS = ["lists", "members", "labels", "checklists", "customFields", "actions"];

const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

const recordsIn = (value: unknown): Fields[] => itemsOf(value).filter(isFields);

const byPosition = (a: Fields, b: Fields) => Number(a.pos) - Number(b.pos) || 0;

const nameOf = (member: Fields) => textFrom(member.username ?? member.fullName);

interface Board {
  isArchived: boolean;
  /** A list, member, label or custom field. */
  withId(id: unknown): Fields;
  checklistsOf(card: string): Fields[];
  commentsOf(card: string): Fields[];
}

export function readTrello(file: TextFile): Backlog {
  const board = boardIn(file);
  return {
    format: "trello",
    async *records() {
      for (const { value, key } of jsonItems(file, ["$.cards.*"]))
        yield recordOf(fieldsOf(value), board, `card ${Number(key) + 1}`);
    },
  };
}

function boardIn(file: TextFile): Board {
  const [named, checklists, comments] = [new Map<unknown, Fields>(), [] as Fields[], [] as Fields[]];
  let [isArchived, hasCards] = [false, false];
  for (const { value, path } of jsonItems(file, ["$.closed", "$.cards.*", ...PARTS.map((part) => `$.${part}.*`)])) {
    const [[part], fields] = [path, fieldsOf(value)];
    if (part === undefined) isArchived = value === true;
    else if (part === "cards") hasCards = true;
    else if (part === "checklists") checklists.push(fields);
    else if (part !== "actions") named.set(fields.id, fields);
    else if (fields.type === "commentCard") comments.push(fields);
  }
  if (!hasCards)
    throw new VouchError("invalid_input", `${file.name} is from Trello, but has no cards.`, "Export the whole board.");
  return {
    isArchived,
    withId: (id) => named.get(id) ?? {},
    checklistsOf: grouped(checklists.sort(byPosition), ({ idCard }) => textFrom(idCard)),
    // The newest action comes first.
    commentsOf: grouped(comments.reverse(), ({ data }) => textFrom(fieldsOf(fieldsOf(data).card).id)),
  };
}

function recordOf(card: Fields, board: Board, place: string): ForeignTask | Skip {
  const cardId = textFrom(card.id);
  const id = card.idShort == null ? cardId : `#${textFrom(card.idShort)}`;
  if (card.cardRole === "separator" || card.isTemplate === true) return { place, id, skipped: "not_a_task" };
  const list = board.withId(card.idList);
  const labels = card.labels ? recordsIn(card.labels) : textsFrom(card.idLabels).map(board.withId);
  const comments = board.commentsOf(cardId).map(({ memberCreator, date, data }) => ({
    author: nameOf(fieldsOf(memberCreator)),
    at: textFrom(date),
    text: textFrom(fieldsOf(data).text),
  }));
  const checklists = [...board.checklistsOf(cardId), ...recordsIn(card.checklists)];
  return foreignTask({
    place,
    id,
    title: textFrom(card.name),
    description: [textFrom(card.desc), ...checklists.map(checklistText)].filter(Boolean).join("\n\n"),
    status: textFrom(list.name),
    ending: card.dueComplete === true ? "done" : undefined,
    archived: card.closed === true || list.closed === true || board.isArchived,
    labels: labels.map(({ name, color }) => textFrom(name || color)),
    assignees: textsFrom(card.idMembers).map((member) => nameOf(board.withId(member)) || member),
    reporter: nameOf(board.withId(card.idMemberCreator)),
    // An id begins with the second in which it was made.
    created: /^[\da-f]{24}$/.test(cardId)
      ? new Date(Number.parseInt(cardId.slice(0, 8), 16) * SECOND).toISOString()
      : "",
    updated: textFrom(card.dateLastActivity),
    finished: textFrom(card.dateCompleted),
    comments,
    fields: [
      ...["url", "start", "due"].map((name) => ({ name, value: textFrom(card[name]) })),
      ...recordsIn(card.attachments).map(({ url }) => ({ name: "attachment", value: textFrom(url) })),
      ...recordsIn(card.customFieldItems).map((item) => customField(item, board.withId(item.idCustomField))),
    ],
    dropped: [
      "its cover, votes, Power-Up data and history of moves",
      ...(Number(fieldsOf(card.badges).comments) > comments.length ? ["older comments, which the file lacks"] : []),
    ],
  });
}

function checklistText({ name, checkItems }: Fields): string {
  const items = recordsIn(checkItems)
    .sort(byPosition)
    .map((item) => `- [${item.state === "complete" ? "x" : " "}] ${textFrom(item.name)}`);
  return `## ${textFrom(name)}\n\n${items.join("\n")}`.trim();
}

function customField({ value, idValue }: Fields, { name, options }: Fields): OtherField {
  const given = value ?? recordsIn(options).find(({ id }) => id === idValue)?.value;
  return { name: textFrom(name), value: textFrom(Object.values(fieldsOf(given))[0]) };
}
