import { AsyncLocalStorage } from "node:async_hooks";
import { tmpdir } from "node:os";
import { type Environment, withoutCredentials } from "../environment/environment.ts";

// A sandbox holds for all that a call goes on to start. It is not passed along, so no code on the way can forget it.

export interface Launchable {
  argv: readonly string[];
  env: Environment;
}

export interface Confinement {
  /** The command that runs this one in the sandbox. */
  wrap(command: Launchable): Launchable;
  /** A temporary folder that has the same path inside and outside. */
  temporary: string;
}

const current = new AsyncLocalStorage<Confinement | undefined>();

export const runConfined = <Result>(confinement: Confinement, action: () => Result): Result =>
  current.run(confinement, action);

export const unconfined = <Result>(action: () => Result): Result => current.run(undefined, action);

export const isConfined = (): boolean => current.getStore() !== undefined;

/** A command as it is to be started: without Vouch's credentials, and in the sandbox if there is one. */
export function confined({ argv, env }: Launchable): Launchable {
  const command = { argv, env: withoutCredentials(env) };
  return current.getStore()?.wrap(command) ?? command;
}

/** Where to make a temporary folder that a started program must be able to write to. */
export const temporaryFolder = (): string => current.getStore()?.temporary ?? tmpdir();
