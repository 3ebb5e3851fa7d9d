import { existsSync } from "node:fs";
import { plural, someOf } from "../../util/text/text.ts";
import { GitObjects } from "../content/git-files.ts";
import { damagedAmong, isRepository } from "../content/store-damage.ts";
import { STAND_INS, type StoreFolder } from "../content/store-folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { handedOffHere, namesOfLost } from "./losses.ts";
import { inventoryOf, storeAsSource, walk } from "./walk.ts";

/** Says what is wrong with the store, if anything. `vouch tidy` mends each of these. */
export async function firstFlaw(workspace: Workspace, folder: StoreFolder): Promise<string | null> {
  const handedOff = await handedOffHere(workspace, folder);
  const [obstacle] = folder.obstacles();
  if (obstacle !== undefined) return `is damaged: ${obstacle || "it"} is the wrong kind of file, or is closed to you`;
  if (!existsSync(folder.path)) return handedOff.length > 0 ? "is gone, though tasks were handed off here" : null;
  if (!(await isRepository(folder))) return "is damaged: git cannot open it";
  const damaged = await damagedAmong(folder, await folder.locked(async () => folder.filesIn("objects")));
  if (damaged.length > 0) return `is damaged: git cannot read ${someOf(damaged)}`;

  const refs = [...folder.refs()];
  const inventory = await inventoryOf(folder);
  const broken = refs.filter(([, id]) => !inventory.has(id)).map(([name]) => name);
  if (broken.length > 0) return `is damaged: ${plural(broken.length, "ref")} to nothing, such as ${broken[0]}`;
  const commits = [...handedOff, ...refs.flatMap(([name, id]) => (name.startsWith(STAND_INS) ? [] : id))];
  const standIns = folder.standIns();
  const lacking = [...(await walk(commits, storeAsSource(folder)))].filter(
    ([id, { isCredential }]) => !inventory.has(id) && !isCredential && !standIns.has(id),
  );
  const inProject = await new GitObjects(folder.call).atHand(
    lacking.flatMap(([id, { type }]) => (type === "blob" ? id : [])),
  );
  const lost = new Map(lacking.filter(([id]) => !inProject.has(id)));
  if (lost.size > 0)
    return `is damaged: it lacks ${someOf(await namesOfLost(workspace, folder, commits, lost)) || "a snapshot"}`;
  return existsSync(folder.filteredMark) ? null : "may hold credentials that an earlier release copied";
}
