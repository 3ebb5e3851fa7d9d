import type { ChoiceCard } from "../../ledger/posts/card-view.ts";
import type { Post } from "../../ledger/posts/posts.ts";
import { type ApiCall, callOf } from "../data/data-api.ts";
import { useMayWrite, useMe } from "../data/login.ts";
import { perform, useAction } from "../data/use-action.ts";
import { CallButton } from "../ui/form.tsx";
import { Icon } from "../ui/icon.tsx";
import { RefusalNotice } from "../ui/load-states.tsx";
import { exactTime } from "../ui/time.tsx";

function answerOf({ id, kind }: Post, option: string): ApiCall {
  return kind === "poll"
    ? callOf("poll", { action: "vote", id, option })
    : callOf("event", { action: "rsvp", id, answer: option as "yes" | "no" | "maybe" });
}

/** Shows a poll or an event: its options, who chose each, and buttons to choose. */
export function ChoiceView({ post, card }: { post: Post; card: ChoiceCard }) {
  const me = useMe()?.name ?? "";
  const isOpen = useMayWrite(post.space) && !card.closed;
  const { run, isBusy, refusal } = useAction();
  const votes = card.options.reduce((sum, { people }) => sum + people.length, 0);
  return (
    <div class="choice">
      {card.starts_at && <p class="muted">Starts {exactTime(card.starts_at)}</p>}
      {card.options.map(({ option, people }) => {
        const proposed = card.proposals.filter((proposal) => proposal.option === option);
        const names = [...people, ...proposed.map(({ person, by }) => `proposed for ${person} by ${by}`)];
        return (
          <button
            type="button"
            key={option}
            disabled={!isOpen}
            // A live update can show a vote before its reply has come, and until then no other is taken.
            aria-disabled={isBusy}
            aria-pressed={people.includes(me)}
            style={{ "--share": `${(100 * people.length) / Math.max(1, votes)}%` }}
            onClick={() => run(() => perform(answerOf(post, option)))}
          >
            <Icon name={people.includes(me) ? "passed" : "todo"} />
            <span>{option}</span>
            <span class="grow muted">{names.join(", ")}</span>
            <strong>{people.length}</strong>
          </button>
        );
      })}
      {card.closed && <p class="muted">It is closed.</p>}
      <RefusalNotice refusal={refusal} />
    </div>
  );
}

function useProposal({ card }: Post): ChoiceCard["proposals"][number] | undefined {
  const me = useMe()?.name;
  return card && "options" in card && !card.closed ? card.proposals.find(({ person }) => person === me) : undefined;
}

/** Confirms or declines the option that the person's agent is shown to propose, and no other. */
export function ProposalButtons({ post }: { post: Post }) {
  const proposal = useProposal(post);
  if (!proposal) return null;
  const shown = { id: post.id, if_option: proposal.option };
  return (
    <>
      <CallButton call={callOf("confirm_proposal", { ...shown, decline: true })}>Decline</CallButton>
      <CallButton call={callOf("confirm_proposal", shown)} success="Your answer counts." isPrimary>
        Confirm
      </CallButton>
    </>
  );
}

export function OwnProposal({ post }: { post: Post }) {
  const [proposal, mayWrite] = [useProposal(post), useMayWrite(post.space)];
  if (!proposal || !mayWrite) return null;
  return (
    <div class="row">
      <p>
        <bdi>{proposal.by}</bdi> proposes <strong>{proposal.option}</strong> for you.
      </p>
      <ProposalButtons post={post} />
    </div>
  );
}
