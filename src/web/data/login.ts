import { roleIn, writes } from "../../core/operation/roles.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import { asRefusal, lockout, type Refusal, read, request } from "./data-api.ts";
import { store, useStore } from "./observable.ts";
import { drafts } from "./storage.ts";

export type Session =
  | { state: "unknown" }
  | { state: "unreachable"; refusal: Refusal }
  | { state: "signed-out"; refusal: Refusal | null }
  | { state: "signed-in"; me: Identity };

export const session = store<Session>({ state: "unknown" });

lockout.listen((refusal) => {
  if (session.get().state === "signed-in") session.set({ state: "signed-out", refusal });
});

function admit(me: Identity): void {
  // Drafts outlast a lost session, but only for whoever wrote them.
  const author = `${me.ledger} ${me.name}`;
  if (drafts.read("author") !== author) drafts.clear();
  drafts.write("author", author);
  session.set({ state: "signed-in", me });
}

export async function signIn(token: string): Promise<void> {
  admit(await request("POST", "/session", { token }));
}

export async function signOut(): Promise<void> {
  await request("DELETE", "/session");
  drafts.clear();
  session.set({ state: "signed-out", refusal: null });
}

/** Asks who is signed in. A refusal for that reason ends the session by way of `lockout`. */
export async function identify(): Promise<void> {
  admit(await read("whoami", {}));
}

/** Signs in by the link's code if there is one, and else by the cookie. */
export async function resumeSession(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("sign-in");
  if (code) history.replaceState(null, "", location.pathname + location.search);
  const linkRefusal = code ? await signIn(code).then(() => null, asRefusal) : null;
  if (code && !linkRefusal) return;
  try {
    // A link that has been used does no harm while its cookie lasts.
    await identify();
  } catch (error) {
    const refusal = asRefusal(error);
    session.set(
      refusal.code === "unauthenticated"
        ? { state: "signed-out", refusal: linkRefusal }
        : { state: "unreachable", refusal },
    );
  }
}

export function useMe(): Identity | undefined {
  const current = useStore(session);
  return current.state === "signed-in" ? current.me : undefined;
}

/** Whether to offer controls that write in a space. The server has the last word. */
export function useMayWrite(space: string): boolean {
  return writes(roleIn(useMe()?.roles ?? {}, space));
}
