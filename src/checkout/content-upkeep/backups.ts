// Reads the kept content of exports and backups, and adds it to the store.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type CarriedObject, OBJECT_TYPES } from "../../core/export/carried-content.ts";
import { badExport, CONTENT_TABLE, isRowOf, recordIn } from "../../core/export/export-format.ts";
import { readUpTo, unlessDiskFails } from "../../system/files/files.ts";
import { ERASED, ERASED_ID, LOST_ID } from "../content/stand-ins.ts";
import { objectId, type StoreFolder } from "../content/store-folder.ts";
import { backupsFolder, gitCheckout, type Repository } from "../repository/repository.ts";
import { linesIn } from "./export-lines.ts";
import { inventoryOf } from "./walk.ts";

export type CarriedObjects = Iterable<CarriedObject> | AsyncIterable<CarriedObject>;

export function backupsOf(repository: Repository): string[] {
  const folder = backupsFolder(gitCheckout(repository));
  return (unlessDiskFails(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

const SQLITE_HEADER = "SQLite format 3\0";

export const isDatabase = (file: string) =>
  unlessDiskFails(() => readUpTo(file, SQLITE_HEADER.length).toString("latin1") === SQLITE_HEADER);

export async function* contentOfExport(file: string): AsyncIterable<CarriedObject> {
  let [number, parts] = [0, [] as Buffer[]];
  for await (const lines of linesIn(file)) {
    for (const line of lines) {
      number++;
      if (!isRowOf(CONTENT_TABLE, line)) continue;
      const { type, id, text, base64, more } = recordIn(line, number).row;
      const known = [...OBJECT_TYPES, "stand-in" as const].find((one) => one === type);
      const data = text ?? base64;
      if (!known || typeof id !== "string" || !/^[0-9a-f]{40}$/.test(id) || typeof data !== "string")
        throw badExport(`line ${number} is not kept content.`);
      parts.push(Buffer.from(data, text === undefined ? "base64" : "utf8"));
      if (more) continue;
      yield { type: known, id, bytes: Buffer.concat(parts) };
      parts = [];
    }
  }
}

/** Adds the objects that the store lacks, and returns all the commits. What has been erased here stays erased. */
export async function addCarried(folder: StoreFolder, objects: CarriedObjects): Promise<string[]> {
  const [inventory, standIns, commits] = [await inventoryOf(folder), folder.standIns(), [] as string[]];
  for await (const { type, id, bytes } of objects) {
    const standIn = standIns.get(id) ?? LOST_ID;
    if (standIn === ERASED_ID) continue;
    if (type === "commit") commits.push(id);
    if (type !== "stand-in") {
      if (!inventory.has(id) && objectId(type, bytes) === id) folder.put(type, bytes, { flush: false });
    } else if (bytes.equals(ERASED) || (!inventory.has(id) && (standIn === LOST_ID || !inventory.has(standIn))))
      folder.putStandIn(id, bytes);
  }
  return commits;
}
