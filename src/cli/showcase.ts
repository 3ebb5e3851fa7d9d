import { openVouch } from "../vouch.ts";
import type { DemoPlace } from "./demo.ts";

export async function buildShowcase({ root, env }: DemoPlace): Promise<void> {
  const vouch = openVouch({ cwd: root, env });
  await vouch.call("init", {}).finally(vouch.close);
}
