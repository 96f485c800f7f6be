import type { JSX } from "preact";

import { answer, api } from "../api/client";
import { useLoad } from "../lib/use-load";
import { useQuery } from "../lib/use-query";
import { FollowButton, useFollows } from "./follow";

const COMMON_TOPICS_SHOWN = 10;

export function TopicLink({ topic }: { topic: string }): JSX.Element {
  return (
    <a class="badge topic" href={`/?topic=${encodeURIComponent(topic)}`}>
      {topic}
    </a>
  );
}

function Filter(props: { text: string; isOn: boolean; onChange: () => void }): JSX.Element {
  return (
    <button type="button" class="chip" aria-pressed={props.isOn} onClick={props.onChange}>
      {props.text}
    </button>
  );
}

/** Narrows the list of markets to a topic, or to what one follows. */
export function TopicBar(): JSX.Element {
  const [typed, setTopic] = useQuery("topic");
  const [following, setFollowing] = useQuery("following");
  const chosen = typed.trim().toLowerCase();
  const follows = useFollows();
  const common = useLoad(() => answer(api.GET("/v1/topics")), []).value?.items ?? [];
  const topics = new Set([
    ...(follows?.topics ?? []),
    ...common.slice(0, COMMON_TOPICS_SHOWN).map(({ topic }) => topic),
    ...(chosen ? [chosen] : []),
  ]);
  return (
    <div class="chips topics">
      {follows && (
        <Filter
          text="Following"
          isOn={following !== ""}
          onChange={() => setFollowing(following ? "" : "yes")}
        />
      )}
      {[...topics].map((topic) => (
        <Filter
          key={topic}
          text={topic}
          isOn={topic === chosen}
          onChange={() => setTopic(topic === chosen ? "" : topic)}
        />
      ))}
      {chosen && <FollowButton topic={chosen} />}
    </div>
  );
}
