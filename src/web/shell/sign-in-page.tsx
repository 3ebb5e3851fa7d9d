import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Refusal } from "../data/data-api.ts";
import { resumeSession, signIn } from "../data/login.ts";
import { useAction } from "../data/use-action.ts";
import { useTitle } from "../navigation/navigation.ts";
import { Field, Form } from "../ui/form.tsx";
import { RefusalNotice } from "../ui/load-states.tsx";

function SignInFrame({ title, children }: { title: string; children: ComponentChildren }) {
  useTitle(title);
  return (
    <main class="doorway">
      <div class="stack">
        <img src="/icon.svg" alt="" width="36" height="36" />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function SignIn({ refusal }: { refusal: Refusal | null }) {
  const [token, setToken] = useState("");
  const action = useAction();
  return (
    <SignInFrame title="Sign in">
      <p class="muted">
        Open the link that <code>vouch serve</code> printed, or paste a token. The ledger's owner makes one with{" "}
        <code>vouch token create NAME --person</code>.
      </p>
      <Form onSubmit={() => action.run(() => signIn(token.trim()))}>
        <Field label="Token">
          <input
            type="password"
            required
            autocomplete="off"
            value={token}
            onInput={({ currentTarget }) => setToken(currentTarget.value)}
          />
        </Field>
        <RefusalNotice refusal={action.refusal ?? refusal ?? undefined} />
        <button type="submit" class="button primary" aria-busy={action.isBusy}>
          Sign in
        </button>
      </Form>
    </SignInFrame>
  );
}

export function Unreachable({ refusal }: { refusal: Refusal }) {
  return (
    <SignInFrame title="The board cannot open">
      <RefusalNotice refusal={refusal} />
      <button type="button" class="button" onClick={resumeSession}>
        Try again
      </button>
    </SignInFrame>
  );
}
