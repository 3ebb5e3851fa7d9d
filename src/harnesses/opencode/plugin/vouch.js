// Written by `vouch setup opencode`, which replaces any change. It passes OpenCode's events to Vouch.
/* eslint-disable -- A project's own rules must not fail on this file. */
/* eslint max-lines: ["error", 1] -- With this, the line above is never reported as unused. */

import { execFile } from "node:child_process";

const COMMAND = ["vouch", "hook", "opencode"];

/** `opencode run` exits as soon as the agent stops, so it cannot be given another turn. */
const CAN_CONTINUE = process.argv[2] !== "run";

export const Vouch = async ({ client, directory }) => {
  const sessions = new Map();
  const created = new Set();

  /** A subagent has a session of its own. `root` is the person's session that it belongs to. */
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      const root = parent ? (await sessionOf(parent)).root : id;
      if (!sessions.has(id)) sessions.set(id, { root, untold: [], running: new Map() });
    }
    return sessions.get(id);
  }

  /** Where Vouch is missing or fails, the answer is empty and the agent goes on. */
  async function send(hook_event_name, id, fields) {
    const { root } = await sessionOf(id);
    const payload = { hook_event_name, session_id: root, agent_id: id === root ? undefined : id, cwd: directory };
    return new Promise((resolve) => {
      const hook = execFile(COMMAND[0], COMMAND.slice(1), { cwd: directory, timeout: 60_000 }, (_, answer) => {
        try {
          resolve(JSON.parse(answer));
        } catch {
          resolve({});
        }
      });
      hook.stdin?.on("error", () => {});
      hook.stdin?.end(JSON.stringify({ ...payload, ...fields }));
    });
  }

  /** Keeps what Vouch says until there is a prompt or a tool's result to add it to. */
  async function report(event, id, fields) {
    const { additionalContext } = await send(event, id, fields);
    if (additionalContext) (await sessionOf(id)).untold.push(additionalContext);
  }

  async function takeUntold(id) {
    const session = await sessionOf(id);
    await session.briefing;
    return session.untold.splice(0).join("\n");
  }

  async function finishCall(id, callID, tool_response) {
    const { running } = await sessionOf(id);
    const call = running.get(callID);
    if (running.delete(callID)) await report("PostToolUse", id, { ...call, tool_response });
  }

  async function stop(id) {
    const session = await sessionOf(id);
    const { message, isReminded, root, speaker } = session;
    session.message = undefined;
    if (message === undefined) return;
    const stop_hook_active = isReminded || !CAN_CONTINUE || id !== root;
    const { decision, reason } = await send("Stop", id, { last_assistant_message: message, stop_hook_active });
    session.isReminded = decision === "block";
    if (session.isReminded)
      await client.session.promptAsync({ path: { id }, body: { ...speaker, parts: [{ type: "text", text: reason }] } });
  }

  async function end(id) {
    const session = sessions.get(id);
    if (!session?.isOpen) return;
    session.isOpen = false;
    await session.stopping;
    await send("SessionEnd", id);
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID);
      session.speaker = { agent: message.agent, model: message.model };
      if (!session.isOpen && session.root === sessionID) {
        session.isOpen = true;
        await report("SessionStart", sessionID, { source: created.delete(sessionID) ? "startup" : "resume" });
      }
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      await report("UserPromptSubmit", sessionID, { prompt: typed.map(({ text }) => text).join("\n") });
      const text = await takeUntold(sessionID);
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}v`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { decision, reason } = await send("PreToolUse", sessionID, call);
      if (decision === "deny") throw new Error(reason);
      (await sessionOf(sessionID)).running.set(callID, call);
    },

    async "tool.execute.after"({ sessionID, callID }, result) {
      await finishCall(sessionID, callID, { output: result?.output, metadata: result?.metadata });
      if (!result) return;
      const text = await takeUntold(sessionID);
      // An MCP tool's result has `content` in place of `output`.
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    },

    async "shell.env"({ sessionID }, { env }) {
      if (!sessionID) return;
      env.OPENCODE_SESSION_ID = (await sessionOf(sessionID)).root;
      env.OPENCODE_THREAD_ID = sessionID;
    },

    async event({ event: { type, properties } }) {
      const { part, info, sessionID = info?.id } = properties ?? {};
      const session = sessions.get(part?.sessionID ?? sessionID);
      if (type === "session.created" && !info.parentID) created.add(sessionID);
      if (!session) return;
      if (part?.type === "text" && part.time?.end) session.message = part.text;
      if (part?.state?.status === "error") await finishCall(part.sessionID, part.callID, { error: part.state.error });
      // A turn that failed or was interrupted claims nothing.
      if (type === "session.error") session.message = undefined;
      if (type === "session.idle") session.stopping = Promise.all([session.stopping, stop(sessionID).catch(() => {})]);
      if (type === "session.compacted" && session.isOpen)
        session.briefing = report("SessionStart", sessionID, { source: "compact" });
      if (type === "session.deleted") await end(sessionID);
    },

    dispose: () => Promise.all([...sessions.keys()].map(end)),
  };
};
