import { existsSync } from "node:fs";
import { plural, someOf } from "../../util/text/text.ts";
import { GitObjects } from "../content/git-files.ts";
import { damagedAmong, isRepository } from "../content/store-damage.ts";
import { STAND_INS, type StoreFolder } from "../content/store-folder.ts";
import { inventoryOf, pathOfAny, storeAsSource, walk } from "./walk.ts";

/** Says what is wrong with the store, if anything. `vouch tidy` mends each of these. */
export async function firstFlaw(folder: StoreFolder): Promise<string | null> {
  if (!(await isRepository(folder))) return "is damaged: git cannot open it";
  const damaged = await damagedAmong(folder, await folder.locked(async () => folder.filesIn("objects")));
  if (damaged.length > 0) return `is damaged: git cannot read ${someOf(damaged)}`;

  const refs = [...folder.refs()];
  const inventory = await inventoryOf(folder);
  const broken = refs.filter(([, id]) => !inventory.has(id)).map(([name]) => name);
  if (broken.length > 0) return `is damaged: ${plural(broken.length, "ref")} to nothing, such as ${broken[0]}`;
  const commits = refs.flatMap(([name, id]) => (name.startsWith(STAND_INS) ? [] : id));
  const standIns = folder.standIns();
  const lacking = [...(await walk(commits, storeAsSource(folder)))].filter(
    ([id, { isCredential }]) => !inventory.has(id) && !isCredential && !standIns.has(id),
  );
  const inProject = await new GitObjects(folder.call).atHand(
    lacking.flatMap(([id, { type }]) => (type === "blob" ? id : [])),
  );
  const lost = lacking.flatMap(([id, object]) => (inProject.has(id) ? [] : pathOfAny(object) || "./"));
  if (lost.length > 0) return `is damaged: it lacks ${someOf(lost)}`;
  return existsSync(folder.filteredMark) ? null : "may hold credentials that an earlier release copied";
}
