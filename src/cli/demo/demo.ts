// The sample project that `vouch demo` plays in.

import { finishFirstTasks, regress, workOnCode } from "./coding.ts";
import { planAhead, talk } from "./planning.ts";
import type { DemoPlace } from "./shop.ts";
import { openStage } from "./team.ts";

/** Gives the demo's shop a day's work, with real edits and runs, that leaves something in every state. */
export async function buildShowcase(place: DemoPlace): Promise<void> {
  const stage = openStage(place);
  try {
    const shipping = await finishFirstTasks(stage);
    const features = await workOnCode(stage);
    await planAhead(stage, features);
    await regress(stage, shipping);
    await talk(stage, features);
  } finally {
    await stage.close();
  }
}
