import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { account, requireAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { fromNow } from "../lib/format";
import { useQuery } from "../lib/use-query";
import { useMarketContext, useMarket } from "../market/context";
import { betText } from "../market/trade-text";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";
import { Markdown } from "./markdown";

type Comment = Schema<"Comment">;

function CommentForm({ parent, onDone }: { parent?: Comment; onDone?: () => void }): JSX.Element {
  const { live } = useMarketContext();
  const [text, setText] = useState("");
  const submit = async (): Promise<void> => {
    if (!requireAccount()) return;
    const body = { text, parentId: parent?.id };
    await answer(api.POST("/v1/markets/{id}/comments", { ...at(live.market.value.id), body }));
    setText("");
    live.reload();
    onDone?.();
  };
  return (
    <Form action={parent ? "Post reply" : "Post"} submit={submit} disabled={text.trim() === ""}>
      <TextField
        bare
        name="text"
        rows={parent ? 2 : 3}
        label={parent ? `Your reply to ${parent.author.name}` : "Your comment"}
        placeholder={parent ? `Reply to ${parent.author.name}` : "What is the market missing?"}
        hint={parent ? undefined : "Markdown works: **bold**, *italics*, lists, quotes and links."}
        value={text}
        onChange={setText}
      />
    </Form>
  );
}

function HideButton({ comment }: { comment: Comment }): JSX.Element | null {
  const { live } = useMarketContext();
  const { tournament, creator } = live.market.value;
  const own = account.value?.id === comment.author.id;
  const moderates =
    Boolean(account.value?.admin) || (tournament && account.value?.id === creator.id);
  const hide = (): Promise<void> =>
    answer(api.DELETE("/v1/comments/{id}", at(comment.id))).then(live.reload);
  if (!own && !moderates) return null;
  return (
    <ConfirmButton text="Hide" action="Hide this comment" act={hide}>
      Only admins will be able to read it. Its replies stay.
    </ConfirmButton>
  );
}

interface ItemProps {
  comment: Comment;
  parent?: Comment;
  /** Whether a link led to this one. */
  isSought: boolean;
  replying: boolean;
  setReplying: (replying: boolean) => void;
}

function CommentItem({ comment, parent, isSought, replying, setReplying }: ItemProps): JSX.Element {
  const market = useMarket();
  const { author, createdAt, text, bet, hidden } = comment;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSought) item.current?.scrollIntoView({ block: "center" });
  }, [isSought]);
  return (
    <li ref={item} class={`comment ${comment.parentId ? "reply" : ""} ${isSought ? "sought" : ""}`}>
      <span class={`avatar series-${String(Number(author.id) % 8)}`} aria-hidden>
        {Array.from(author.name)[0]}
      </span>
      <div class="stack">
        <p class="meta">
          <PersonLink {...author} />
          {parent?.parentId && <span>to {parent.author.name}</span>}
          <span>{fromNow(createdAt)}</span>
          {hidden && <span class="badge">Hidden</span>}
        </p>
        {bet && (
          <p class="reasoned">
            {author.name} {betText(market, bet)}
          </p>
        )}
        {text !== undefined && <Markdown text={text} />}
        {!hidden && (
          <div class="chips">
            <button
              type="button"
              class="button small"
              aria-expanded={replying}
              onClick={() => setReplying(!replying)}
            >
              Reply
            </button>
            <HideButton comment={comment} />
          </div>
        )}
        {replying && <CommentForm parent={comment} onDone={() => setReplying(false)} />}
      </div>
    </li>
  );
}

export function CommentsTab(): JSX.Element {
  const { id, edition } = useMarket();
  const load = (cursor?: string) =>
    answer(api.GET("/v1/markets/{id}/comments", { params: { path: { id }, query: { cursor } } }));
  const [sought] = useQuery("comment");
  // The comments whose reply box is open.
  const [answered, setAnswered] = useState<string[]>([]);
  const setReplying = (comment: string, replying: boolean): void =>
    setAnswered((ids) => (replying ? [...ids, comment] : ids.filter((one) => one !== comment)));
  const needed = sought ? [...answered, sought] : answered;
  return (
    <Card title="Comments">
      <CommentForm />
      <Paged
        load={load}
        inputs={[id]}
        changes={[edition]}
        isEnough={(comments) => needed.every((one) => comments.some((other) => other.id === one))}
        empty="Nobody has said anything yet."
      >
        {(comments) => (
          <ul>
            {comments.map((comment) => (
              <CommentItem
                key={comment.id}
                comment={comment}
                parent={comments.find((other) => other.id === comment.parentId)}
                isSought={comment.id === sought}
                replying={answered.includes(comment.id)}
                setReplying={(replying) => setReplying(comment.id, replying)}
              />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
