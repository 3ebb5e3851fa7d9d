import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../../core/errors/errors.ts";
import { decodeLoosely, decodeText } from "../../../core/input/decode.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { tryPath } from "../../../core/input/refs.ts";
import { syntaxHint } from "../../../core/input/syntax-hints.ts";
import { CLOSED_STATUSES, type TaskStatus } from "../../../core/task/task.ts";
import { pathFrom, readBytes, unlessDiskFails } from "../../../system/files/files.ts";
import { plural } from "../../../util/text/text.ts";
import type { Backlog, ForeignTask, Skip } from "../foreign-task.ts";
import { decodingOf, requireNoConflict } from "../text-file.ts";
import { type Fields, textFrom, textsFrom } from "../values.ts";
import { statusNamed } from "../vocabulary.ts";
import { parseFront, splitFile, taskOf } from "./backlog-task.ts";

/** The archive comes last, since its ids get reused, and a link refers to the first task with that id. */
const TASK_FOLDERS = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];

const MILESTONE_FOLDERS = ["archive/milestones", "milestones"];

const CODE_BLOCK = /^(```|~~~).*?^\1/gms;

const PROJECT_CONFIG = "backlog.config.yml";

/** A symbolic link reads as empty, since it could lead to any of the importer's files. */
const bytesAt = (path: string) =>
  lstatSync(path).isFile() ? readBytes(path, LIMITS.importRecordBytes) : Buffer.alloc(0);

function markdownIn(root: string, folder: string): string[] {
  const names = unlessDiskFails(() => statSync(join(root, folder)))?.isDirectory()
    ? readdirSync(join(root, folder))
    : [];
  return names.flatMap((name) => (/\.md$/i.test(name) ? `${folder}/${name}` : []));
}

function settingsIn(paths: readonly string[], read: (path: string) => string): Fields {
  const path = paths.find((candidate) => existsSync(candidate));
  const settings = path === undefined ? {} : parseFront(read(path));
  return typeof settings === "string" ? {} : settings;
}

/** Finds the Backlog.md folder, which is either `folder` itself or inside it. */
export function backlogFolderIn(folder: string): string | undefined {
  const settings = settingsIn([join(folder, PROJECT_CONFIG)], (path) => decodeLoosely(bytesAt(path)));
  const custom = tryPath(textFrom(settings.backlog_directory ?? settings.backlogDirectory));
  const hasTasks = (root: string) => TASK_FOLDERS.some((sub) => markdownIn(root, sub).length > 0);
  return [custom ?? "backlog", ".backlog", "."].map((name) => join(folder, name)).find(hasTasks);
}

export function readBacklogFolder(root: string, encoding?: string): Backlog {
  function read(path: string): string {
    const name = pathFrom(root, path);
    const text = decodeText(bytesAt(path), decodingOf(name, encoding));
    // A block of code may quote a marker.
    requireNoConflict({ name, pieces: () => [text.replace(CODE_BLOCK, (block) => block.replace(/.+/g, ""))] });
    return text;
  }
  const settings = settingsIn(
    ["config.yml", "config.yaml", `../${PROJECT_CONFIG}`].map((name) => join(root, name)),
    read,
  );
  const { compare } = new Intl.Collator("en", { numeric: true });
  const paths = TASK_FOLDERS.flatMap((folder) => markdownIn(root, folder).sort(compare));
  const milestones = milestonesIn(root, read);
  const documents = ["docs", "decisions", ...MILESTONE_FOLDERS].flatMap((folder) => markdownIn(root, folder)).length;
  const message = `Its docs/, decisions/ and milestones/ hold ${plural(documents, "file")}, which are no tasks and stay where they are.`;

  function recordAt(path: string): ForeignTask | Skip {
    const file = splitFile(read(join(root, path)));
    if (!file) return { place: path, id: "", skipped: "not_a_task" };
    const fields = parseFront(file.front);
    if (typeof fields === "string")
      throw new VouchError(
        "invalid_input",
        `The front matter of ${path} is not YAML: ${fields}.`,
        syntaxHint(file.front, "yaml") ?? 'Put text that holds ": " or starts with a mark in quotes.',
      );
    const task = taskOf(fields, file.body, path, milestones);
    return {
      ...task,
      archived: path.startsWith("archive/"),
      impliedStatus: meaningOf(task.status, path, textsFrom(settings.statuses)),
    };
  }

  return {
    format: "backlog",
    async *records() {
      for (const path of paths) yield recordAt(path);
    },
    // Links keep their old prefix when a project changes it, and either number may be padded with zeros.
    normaliseId: (id) => id.replace(/^(?!draft-)\D+/i, "").replace(/\b0+(?=\d)/g, ""),
    notices: documents > 0 ? [{ code: "NOT_IMPORTED", message }] : [],
  };
}

/** A task's folder can override its status. Where none of a project's own statuses means done, the last does. */
function meaningOf(word: string, path: string, statuses: readonly string[]): TaskStatus | undefined {
  const known = statusNamed(word);
  const hasDone = statuses.some((own) => statusNamed(own) === "done");
  const status = known ?? (word === statuses.at(-1) && !hasDone ? "done" : word === statuses[0] ? "todo" : undefined);
  if (status && CLOSED_STATUSES.includes(status)) return status;
  if (path.startsWith("archive/")) return "cancelled";
  return path.startsWith("completed/") ? "done" : path.startsWith("drafts/") ? "triage" : status;
}

/** Maps the id of each milestone to its title. */
function milestonesIn(root: string, read: (path: string) => string): Map<string, string> {
  const paths = MILESTONE_FOLDERS.flatMap((folder) => markdownIn(root, folder));
  return new Map(
    paths.flatMap((path) => {
      const fields = parseFront(splitFile(read(join(root, path)))?.front ?? "");
      return typeof fields === "string" ? [] : [[textFrom(fields.id), textFrom(fields.title ?? fields.id)]];
    }),
  );
}
