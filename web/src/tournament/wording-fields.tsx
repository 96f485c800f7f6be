import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { bind, bindText, type Editing } from "../lib/editing";
import { TextField } from "../ui/fields";
import { MomentField } from "../ui/moment-field";
import type { Tournament } from "./facts";

interface Props extends Editing<Schema<"TournamentWording">> {
  /** Absent for a new one. A date that has passed cannot change. */
  status?: Tournament["status"];
}

export function TournamentFields({ status = "upcoming", ...editing }: Props): JSX.Element {
  return (
    <>
      <TextField
        label="Name"
        placeholder="The spring cup"
        required
        {...bindText(editing, "title")}
      />
      <TextField label="What it is about" rows={3} {...bindText(editing, "description")} />
      {(status === "upcoming" || status === "running") && (
        <div class="fields dates">
          {status === "upcoming" && (
            <MomentField label="Starts (now, if empty)" {...bind(editing, "startsAt")} />
          )}
          <MomentField label="Ends" required {...bind(editing, "endsAt")} />
        </div>
      )}
    </>
  );
}
