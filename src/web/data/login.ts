import { roleIn, writes } from "../../core/operation/roles.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import { asRefusal, authFailure, type Refusal, readOperation, request } from "./data-api.ts";
import { observable, useObservable } from "./observable.ts";
import { drafts } from "./storage.ts";

export type LoginState =
  | { state: "unknown" }
  | { state: "unreachable"; refusal: Refusal }
  | { state: "signed-out"; refusal: Refusal | null }
  | { state: "signed-in"; me: Identity };

export const session = observable<LoginState>({ state: "unknown" });

authFailure.listen((refusal) => {
  if (session.get().state === "signed-in") session.set({ state: "signed-out", refusal });
});

function setSignedIn(me: Identity): void {
  // Drafts survive a lost session, but only for whoever wrote them.
  const author = `${me.ledger} ${me.name}`;
  if (drafts.read("author") !== author) drafts.clear();
  drafts.write("author", author);
  session.set({ state: "signed-in", me });
}

export async function signIn(token: string): Promise<void> {
  setSignedIn(await request("POST", "/session", { token }));
}

export async function signOut(): Promise<void> {
  await request("DELETE", "/session");
  drafts.clear();
  session.set({ state: "signed-out", refusal: null });
}

/** Asks who is signed in. If nobody is, the refusal ends the session through `authFailure`. */
export async function refreshIdentity(): Promise<void> {
  setSignedIn(await readOperation("whoami", {}));
}

/** Signs in with the link's code if there is one, or else with the cookie. */
export async function resumeSession(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("sign-in");
  if (code) history.replaceState(null, "", location.pathname + location.search);
  const linkRefusal = code ? await signIn(code).then(() => null, asRefusal) : null;
  if (code && !linkRefusal) return;
  try {
    // A link that was already used is no error while the cookie from it is still valid.
    await refreshIdentity();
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
  const current = useObservable(session);
  return current.state === "signed-in" ? current.me : undefined;
}

/** Whether to offer controls that write in a space. The server still decides. */
export function useMayWrite(space: string): boolean {
  return writes(roleIn(useMe()?.roles ?? {}, space));
}
