import type { JSX } from "preact";

import { answer, api } from "../api/client";
import { moment } from "../lib/format";
import { Paged } from "../ui/paged";
import { fullName } from "../ui/person-link";

interface Props {
  id: string;
  rewordedAt: number;
}

/** Every wording that a question has had, newest first. */
export function QuestionVersions({ id, rewordedAt }: Props): JSX.Element {
  const load = (cursor?: string) =>
    answer(api.GET("/v1/questions/{id}/versions", { params: { path: { id }, query: { cursor } } }));
  return (
    <Paged load={load} inputs={[id]} changes={[rewordedAt]} empty="It has not been edited.">
      {(versions) => (
        <ul class="pairs">
          {versions.map(({ id: version, at, author, title, criteria, closesAt }) => (
            <li key={version}>
              <div>
                <b>{title}</b>
                {criteria && <p class="prose">{criteria}</p>}
                <small>
                  By {fullName(author)}
                  {closesAt !== undefined && `, to close ${moment(closesAt)}`}
                </small>
              </div>
              <span class="aside amount">From {moment(at)}</span>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
