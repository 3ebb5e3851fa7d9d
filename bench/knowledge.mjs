import { openVouch } from "../dist/lib/index.js";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const TASKS = 10_000;
const MESSAGES = 100_000;
const AGENTS = 10;
const VOCABULARY = 20_000;

/** The commonest words of the corpus, in order. The rest are "term21", "term22" and so on. */
const COMMON = "the to is and of in it for on that with test fix build deploy cache review merge retry staging".split(
  " ",
);

/** Seeded text whose words are as unevenly frequent as in any language (Zipf's law). */
function prose() {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random());
    return COMMON[rank - 1] ?? `term${rank}`;
  };
  return (length) => Array.from({ length }, word).join(" ");
}

/** A fifth of the messages mention an agent, who answers nine in ten of those. Every tenth task is assigned, and has a decision. */
async function fill({ cwd, env }) {
  const agents = Array.from({ length: AGENTS }, (_, index) => openVouch({ cwd, env, as: `agent-${index}` }));
  const text = prose();
  for (let id = 1; id <= TASKS; id++) {
    const [author, isTenth] = [agents[id % 7], id % 10 === 0];
    const assignee = isTenth ? `agent-${(id / 10) % AGENTS}` : undefined;
    await author.call("create_task", { title: text(8), description: text(50), assignee });
    if (isTenth) await author.call("share_context", { items: [{ kind: "decision", text: text(30) }] });
  }
  for (let sent = 0, asked = 0; sent < MESSAGES; sent++) {
    const to = sent % 5 === 0 ? asked++ % AGENTS : undefined;
    const mentions = to === undefined ? [] : [`agent-${to}`];
    const { id } = await agents[((to ?? sent) + 1) % AGENTS].call("send_message", { body: text(20), mentions });
    if (to === undefined || Math.floor(asked / AGENTS) % 10 === 0) continue;
    await agents[to].call("send_message", { body: text(12), reply_to: id });
    sent++;
  }
  await Promise.all(agents.map((agent) => agent.close()));
}

export async function benchKnowledge(scratch) {
  const project = makeProject(scratch, "knowledge", 50);
  await fill(project);
  const subject = (args, target) => {
    const line = [...args, "--as", "agent-3"];
    const { total } = JSON.parse(project.vouch(...line, "--json"));
    return project.vouchSubject(`${args.join(" ")} (${total})`, line, target);
  };
  const target = { maxRatio: 2.5 };
  const subjects = [
    project.subject("node -e 0", [process.execPath, "-e", "0"]),
    subject(["catch-up"], target),
    subject(["search", "term5000"], target),
    subject(["search", "deploy"], target),
    subject(["search", "deploy", "staging", "-retry"], target),
    subject(["search", '"fix the"'], target),
    subject(["search", "kind:decision", "cache"], target),
    subject(["search", "to:me", "is:unanswered"], target),
    subject(["search", "deploy", "zebra"], target),
    subject(["search", "the"], target),
    subject(["search", "from:me", "deploy"], target),
    subject(["search", "is:open"], target),
    // With no word to go by, this one has to look at every entry. It is shown as the worst case.
    subject(["search", "after:2d"]),
  ];
  const size = `${TASKS.toLocaleString("en")} tasks and ${MESSAGES.toLocaleString("en")} messages`;
  return compare(`${size}, SQLite; in brackets, the total`, subjects, scratch);
}
