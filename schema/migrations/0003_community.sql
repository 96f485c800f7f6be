-- Tournaments, comments, notifications and the admins' log. A `circle` is the private tournament
-- whose members alone may see the row, or 0.

-- `secret` is the code in its invitation link.
CREATE TABLE tournaments (
  id INTEGER PRIMARY KEY,
  circle INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  record BLOB NOT NULL,
  secret BLOB NOT NULL
);
CREATE INDEX tournaments_by_due_at ON tournaments (due_at) WHERE due_at > 0;
CREATE INDEX tournaments_by_secret ON tournaments (secret);
CREATE INDEX listings_by_currency ON listings (currency, id) WHERE currency > 0;

CREATE TABLE members (
  tournament INTEGER NOT NULL,
  account INTEGER NOT NULL,
  removed INTEGER NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (tournament, account)
) WITHOUT ROWID;

CREATE TABLE comments (
  id INTEGER PRIMARY KEY,
  market INTEGER NOT NULL,
  thread INTEGER NOT NULL,
  record BLOB NOT NULL
);
CREATE INDEX comments_by_market ON comments (market, thread DESC, id);

-- These two point at events, which say the rest.
CREATE TABLE notifications (
  account INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  circle INTEGER NOT NULL,
  PRIMARY KEY (account, seq)
) WITHOUT ROWID;

CREATE TABLE admin_log (seq INTEGER PRIMARY KEY);
