// The ledger's rules for claims, proof and access, as simply as they can be said. Each move returns whether it is allowed.

export const PERSON = "dev";
export const OUTSIDER = "outsider";

/** The content on which the project's check fails. */
export const BUGGY = "bug";

export class LedgerModel {
  tasks = [];
  content = "one";

  add(id, creator, { title, group, after = [], criteria = [] }) {
    const facts = { id, creator, title, isSecret: group !== undefined, after, needsReview: criteria.length > 0 };
    this.tasks.push({ ...facts, stored: "todo", claim: null, ran: new Set(), notes: 0, isApproved: false });
  }

  sees = (actor, task) => actor !== OUTSIDER || !task.isSecret;

  holder = ({ claim }) => (claim?.isLive ? claim.name : null);

  status = (task) => (task.stored === "doing" && this.holder(task) === null ? "todo" : task.stored);

  waits = ({ after }) => this.tasks.some(({ id, stored }) => after.includes(id) && stored !== "done");

  ready = (actor) =>
    this.tasks.filter((task) => this.sees(actor, task) && this.status(task) === "todo" && !this.waits(task));

  /** On the checkout's present content, or for a done task on what it handed off. */
  verdict(task) {
    const { proof = this.#proof(task) } = task;
    return proof === "passed" ? (task.needsReview && !task.isApproved ? "needs-review" : "verified") : proof;
  }

  #proof = ({ ran }) => (!ran.has(this.content) ? "unverified" : this.content === BUGGY ? "failing" : "passed");

  /** A claim that lapsed still serves its holder, until another takes the task. */
  #owns = (actor, { claim }) => claim?.name === actor;

  lapse() {
    for (const { claim } of this.tasks) if (claim) claim.isLive = false;
  }

  start(actor, task, isForced) {
    const isFree = this.holder(task) === null && !this.waits(task) && task.stored !== "cancelled";
    if (task.stored === "done" || !(this.#owns(actor, task) || isForced || isFree)) return false;
    return Object.assign(task, { stored: "doing", claim: { name: actor, isLive: true } });
  }

  release(actor, task) {
    const directs = actor === PERSON || actor === task.creator;
    const isFreed = this.holder(task) === null ? task.stored === "blocked" : directs;
    return (this.#owns(actor, task) || isFreed) && Object.assign(task, { stored: "todo", claim: null });
  }

  block(actor, task) {
    if (["done", "cancelled"].includes(task.stored) || !this.#hasSay(actor, task)) return false;
    if (this.#owns(actor, task)) task.claim.isLive = true;
    return Object.assign(task, { stored: "blocked" });
  }

  cancel(actor, task) {
    if (["done", "cancelled"].includes(task.stored) || !this.#hasSay(actor, task)) return false;
    return Object.assign(task, { stored: "cancelled", claim: null });
  }

  #hasSay = (actor, task) => this.#owns(actor, task) || actor === PERSON || actor === task.creator;

  run(actor, task) {
    if (!this.#owns(actor, task)) return false;
    task.claim.isLive = true;
    return task.ran.add(this.content);
  }

  done(actor, task) {
    const isTickedOff = actor === PERSON && this.holder(task) === null && !this.waits(task);
    if (["done", "cancelled"].includes(task.stored) || !(this.#owns(actor, task) || isTickedOff)) return false;
    return Object.assign(task, { stored: "done", claim: null, proof: this.#proof(task) });
  }

  approve(actor, task) {
    return actor === PERSON && Object.assign(task, { isApproved: true });
  }

  reject(actor, task) {
    if (task.stored !== "done" || !(actor === PERSON || actor === task.creator)) return false;
    return Object.assign(task, { stored: "todo", proof: undefined, isApproved: false });
  }

  note(_actor, task) {
    return ++task.notes;
  }
}
