import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openVouch, type Vouch } from "../../app/app.ts";
import type { Input } from "../../app/operations.ts";
import { type DemoPlace, run } from "./shop.ts";

/** A person or an agent at work in a checkout. */
export interface DemoActor {
  call: Vouch["call"];
  /** Returns the task's id. */
  add(title: string, more?: Omit<Input<"create_task">, "title">): Promise<string>;
  start(task: string): Promise<unknown>;
  /** Runs the task's checks, and hands it off. */
  finish(task: string, handoff_notes: string, trail?: Input<"set_status">["trail"]): Promise<unknown>;
  write(path: string, text: string): void;
  edit(path: string, from: string, to: string): void;
  commit(message: string): void;
}

export interface DemoTeam {
  you: DemoActor;
  /** Returns an agent in the main checkout or, with `branch`, in a new worktree on that branch. */
  agent(name: string, branch?: string): DemoActor;
  close(): Promise<void>;
}

export function openTeam(place: DemoPlace): DemoTeam {
  const opened: Vouch[] = [];

  function actor(root: string, as?: string): DemoActor {
    const vouch = openVouch({ cwd: root, env: place.env, as });
    opened.push(vouch);
    const { call } = vouch;
    const write = (path: string, text: string) => writeFileSync(join(root, path), text);
    return {
      call,
      write,
      add: async (title, more) => (await call("create_task", { title, ...more })).id,
      start: (task) => call("set_status", { task, status: "doing" }),
      async finish(task, handoff_notes, trail) {
        await call("run_checks", { task });
        return call("set_status", { task, status: "done", handoff_notes, trail });
      },
      edit: (path, from, to) => write(path, readFileSync(join(root, path), "utf8").replace(from, to)),
      commit(message) {
        run({ ...place, root }, ["git", "add", "--all"]);
        run({ ...place, root }, ["git", "commit", "--message", message]);
      },
    };
  }

  return {
    you: actor(place.root),
    agent(name, branch) {
      if (branch === undefined) return actor(place.root, name);
      const root = join(place.home, branch);
      run(place, ["git", "worktree", "add", "-b", branch, root]);
      return actor(root, name);
    },
    close: async () => void (await Promise.all(opened.map((vouch) => vouch.close()))),
  };
}
