import { chmodSync } from "node:fs";
import { lacksSchemas } from "../support/published-schemas/schemas.ts";
import { team } from "../support/team.ts";

export const SLOW = { tags: "slow", skip: lacksSchemas };

/** Gives a checkout the tracker as its remote, and a `gh` that is signed in there as `login`. */
export function signIn(box, hub, login) {
  box.sh(`git remote add origin http://${hub.host}/acme/shop.git`);
  const gh = `${box.home}/bin/gh`;
  box.write(
    gh,
    `#!/bin/sh\ntest "$*" = "auth token --hostname ${hub.host}" && echo "\${GH_ENTERPRISE_TOKEN:-token-of-${login}}"\n`,
  );
  chmodSync(gh, 0o755);
}

export function cloneOf(hub, login = "ann", shop = team()) {
  signIn(shop.box, hub, login);
  const sync = (input, controls) => shop.dev.call("sync_github", { yes: true, ...input }, controls);
  const notesOn = async (id) =>
    (
      await shop.sql(`select author, body from entries join (select entry_id, version as v, body from versions) texts
      on entry_id = id and v = version where type = 'note' and task_id = ${id.slice(2)} order by id`)
    ).map(({ author, body }) => `${author.replace(/^\w+:/, "")}: ${body}`);
  return { ...shop, sync, notesOn };
}

/** A comment's or an issue's text, without what is invisible on the page. */
export const visible = ({ body }) =>
  body
    .replaceAll("\r", "")
    .replace(/<!-- vouch:.*?-->\s*/g, "")
    .replaceAll("\u2060", "")
    .trim();

/** How far a team's clock is behind the real one, which the built program goes by. */
export const minutesUntilNow = () => Math.ceil((Date.now() - Date.UTC(2026, 0, 1)) / 60_000);
