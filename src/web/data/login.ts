import { roleIn, writes } from "../../core/operation/roles.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import {
  asRefusal,
  authFailure,
  endSession,
  isReachable,
  openSession,
  type Refusal,
  readOperation,
} from "./data-api.ts";
import { observable, useObservable } from "./observable.ts";
import { drafts, preferences, randomKey } from "./storage.ts";

export type LoginState =
  | { state: "unknown" }
  | { state: "unreachable"; refusal: Refusal }
  | { state: "signed-out"; refusal: Refusal | null }
  | { state: "signed-in"; me: Identity };

export const session = observable<LoginState>({ state: "unknown" });

authFailure.listen((refusal) => {
  if (session.get().state === "signed-in") session.set({ state: "signed-out", refusal });
});

/** Each sign-out stores a new value under this key, and each tab notes the value that its drafts were written under. */
const SIGN_OUT = "sign-out";

/** Drops this tab's drafts if any tab has signed out since they were written. Returns whether one has. */
function forgetIfSignedOut(): boolean {
  const latest = preferences.read(SIGN_OUT);
  if (drafts.read(SIGN_OUT) === latest) return false;
  drafts.clear();
  drafts.write(SIGN_OUT, latest);
  return true;
}

function followSignOut(): void {
  if (forgetIfSignedOut()) session.set({ state: "signed-out", refusal: null });
}

export const RETRY_MS = 2000;

/** Follows a sign-out in another tab, and asks a silent server again until it answers. */
export function watchSession(): void {
  forgetIfSignedOut();
  addEventListener("storage", followSignOut);
  // A page that the browser kept for its Back button hears of no change meanwhile.
  addEventListener("pageshow", followSignOut);
  setInterval(() => {
    const { state } = session.get();
    if (document.hidden) return;
    if (state === "unreachable") void resumeSession();
    else if (!isReachable.get()) refreshIdentity().catch(() => {});
  }, RETRY_MS);
}

function setSignedIn(me: Identity): void {
  // Drafts survive a lost session, but only for whoever wrote them.
  const author = `${me.ledger} ${me.name}`;
  if (drafts.read("author") !== author) drafts.clear();
  drafts.write("author", author);
  drafts.write(SIGN_OUT, preferences.read(SIGN_OUT));
  session.set({ state: "signed-in", me });
}

export async function signIn(token: string): Promise<void> {
  setSignedIn(await openSession(token));
}

export async function signOut(): Promise<void> {
  await endSession();
  preferences.write(SIGN_OUT, randomKey());
  followSignOut();
}

/** Asks who is signed in. If nobody is, the refusal ends the session through `authFailure`. */
export async function refreshIdentity(): Promise<void> {
  const signOutBefore = preferences.read(SIGN_OUT);
  const me = await readOperation("whoami", {});
  // An answer that was on its way during a sign-out does not undo it.
  if (preferences.read(SIGN_OUT) === signOutBefore) setSignedIn(me);
}

/** The code of a link that has not reached the server yet. */
let untriedCode: string | null = null;

/** Signs in with the link's code if there is one, or else with the cookie. */
export async function resumeSession(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("sign-in") ?? untriedCode;
  if (code) history.replaceState(null, "", location.pathname + location.search);
  untriedCode = null;
  const linkRefusal = code ? await signIn(code).then(() => null, asRefusal) : null;
  if (linkRefusal?.isTransient) {
    untriedCode = code;
    return session.set({ state: "unreachable", refusal: linkRefusal });
  }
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
