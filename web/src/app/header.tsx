import { Moon, Sun } from "lucide-preact";
import type { JSX } from "preact";

import { account, signInWanted } from "../account/session";
import { offline } from "../api/stream";
import { dismissUnconfirmed, leftUnconfirmed, retrying } from "../api/writes";
import { Bell } from "../community/bell";
import { credits } from "../lib/format";
import { NavLink } from "../ui/page";
import { isDark, switchTheme } from "./theme";

function AccountLink(): JSX.Element | null {
  const person = account.value;
  if (person === undefined) return null;
  if (person === null) {
    return (
      <button
        type="button"
        class="button small primary"
        onClick={() => (signInWanted.value = true)}
      >
        Sign in
      </button>
    );
  }
  return (
    <a class="purse" href="/account" title={person.name}>
      <span>
        <b data-balance>{credits(person.balance)}</b> credits
      </span>
      <span class="avatar" aria-hidden>
        {Array.from(person.name)[0]}
      </span>
      <span class="unseen">Account of {person.name}</span>
    </a>
  );
}

function Outage(): JSX.Element | null {
  if (retrying.value > 0) return <p class="outage">No answer yet. Asking again…</p>;
  if (offline.value) return <p class="outage">Connection lost. Reconnecting…</p>;
  if (!leftUnconfirmed.value) return null;
  return (
    <p class="outage">
      Something that you sent was not confirmed, and may have gone through.{" "}
      <button type="button" class="link" onClick={dismissUnconfirmed}>
        Dismiss
      </button>
    </p>
  );
}

export function Header(): JSX.Element {
  return (
    <header class="masthead">
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <div class="masthead-row">
        <a class="brand" href="/">
          Lavex
        </a>
        <nav aria-label="Main">
          <NavLink href="/">Markets</NavLink>
          <NavLink section href="/tournaments">
            Tournaments
          </NavLink>
          <NavLink section href="/portfolio">
            Portfolio
          </NavLink>
          <NavLink section href="/leaderboard">
            Leaderboard
          </NavLink>
          <NavLink href="/create">Create</NavLink>
          <NavLink href="/guide">Guide</NavLink>
        </nav>
        <button
          type="button"
          class="icon-button"
          aria-label={`Switch to ${isDark() ? "light" : "dark"} colours`}
          onClick={switchTheme}
        >
          {isDark() ? <Sun size={18} /> : <Moon size={18} />}
        </button>
        {account.value && <Bell />}
        <AccountLink />
      </div>
      <div role="status">
        <Outage />
        {account.value?.suspended && (
          <p class="suspension">
            Your account is suspended, so you cannot bet or post. Your bets stand, and are still
            paid.
          </p>
        )}
      </div>
    </header>
  );
}
