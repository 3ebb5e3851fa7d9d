// The sample project that `vouch demo` plays in.

import { finishFirstTasks, leaveCautions, regress, workOnCode } from "./coding.ts";
import { planAhead, talk } from "./planning.ts";
import type { DemoPlace } from "./shop.ts";
import { openTeam } from "./team.ts";

/** Plays a day's work in the demo's shop, with real edits and runs, so that there is a task in every state. */
export async function buildShowcase(place: DemoPlace): Promise<void> {
  const team = openTeam(place);
  try {
    const shipping = await finishFirstTasks(team);
    const features = await workOnCode(team);
    await planAhead(team, features);
    await leaveCautions(team);
    await regress(team, shipping);
    await talk(team, features);
  } finally {
    await team.close();
  }
}
