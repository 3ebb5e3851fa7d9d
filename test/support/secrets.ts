// Dummy secrets. They are put together here, so that no scanner takes this repository for a leak.

import { createHash, generateKeyPairSync } from "node:crypto";

/** Letters and digits that look random, and are the same in every run. */
export function noise(seed, length) {
  const blocks = [0, 1].map((block) => createHash("sha512").update(`${seed}${block}`).digest("base64"));
  return `k7Q${blocks.join("").replace(/\W/g, "")}`.slice(0, length);
}

const form = (before, length, after = "") => {
  const secret = noise(before, length);
  return { text: before + secret + after, secret };
};

export const PRIVATE_KEY = generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});

export const KEY_LINES = PRIVATE_KEY.trim().split("\n").slice(1, -1);

const awsId = noise("aws", 16).toUpperCase();

/** Each has the `text` to plant, and the `secret` in it that must never be seen again. */
export const FORMS = {
  "an AWS key's id": { text: `AKIA${awsId}`, secret: awsId },
  "an AWS secret key": form("aws_secret_access_key = ", 40),
  "a GitHub token": form("ghp_", 36),
  "a fine-grained GitHub token": form("github_pat_", 82),
  "a GitLab token": form("glpat-", 20),
  "an npm token": form("npm_", 36),
  "a Slack token": form("xoxb-1234567890-1234567890-", 24),
  "a Slack webhook": form("https://hooks.slack.com/services/T0001/B0001/", 24),
  "a Stripe key": form("sk_live_", 24),
  "a Google key": form("AIza", 35),
  "an OpenAI key": form("sk-proj-", 74),
  "an Anthropic key": form("sk-ant-api03-", 93, "AA"),
  "a SendGrid key": form(`SG.${noise("id", 22)}.`, 43),
  "a JSON web token": form("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", 43),
  "a Vouch token": form("vouch_", 43),
  "a password in a URL": form("postgres://shop:", 14, "@db.example.com/shop"),
  "a bearer token": form("Authorization: Bearer ", 30),
  "a labelled value": form("SHOP_API_KEY=", 20),
  "a private key on one line": { text: JSON.stringify(PRIVATE_KEY).slice(1, -1), secret: KEY_LINES[1] },
};
