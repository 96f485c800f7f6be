-- Written for SQLite. For PostgreSQL, INTEGER is read as BIGINT and BLOB as BYTEA, and tables
-- have no row ids to go without. `payload`, `record` and `state` hold the messages of
-- ../events.proto and ../records.proto. 0 stands for "none", so no column is ever NULL.

-- The log. Every other table but `requests`, and every column but the secrets, follows from it.
-- An account's ledger and a holding's trades are chains through `previous_entry` and
-- `previous_trade`: an index by account would dirty one more page for each bet.
CREATE TABLE events (
  seq INTEGER PRIMARY KEY,
  market INTEGER NOT NULL,
  version INTEGER NOT NULL,
  previous_entry INTEGER NOT NULL,
  previous_trade INTEGER NOT NULL,
  payload BLOB NOT NULL
);
CREATE UNIQUE INDEX events_by_version ON events (market, version) WHERE version <> 0;

-- A market's whole state every so many versions. Any other is a few steps from one of these.
CREATE TABLE snapshots (
  market INTEGER NOT NULL,
  version INTEGER NOT NULL,
  state BLOB NOT NULL,
  PRIMARY KEY (market, version)
);

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY,
  record BLOB NOT NULL,
  secret BLOB NOT NULL
);

CREATE TABLE credentials (
  id INTEGER PRIMARY KEY,
  record BLOB NOT NULL,
  secret BLOB NOT NULL
);
CREATE INDEX credentials_by_secret ON credentials (secret);

-- Account names and external ids.
CREATE TABLE claims (
  name BLOB PRIMARY KEY,
  holder INTEGER NOT NULL
) WITHOUT ROWID;

-- Account 0 is the mint.
CREATE TABLE wallets (
  account INTEGER NOT NULL,
  currency INTEGER NOT NULL,
  balance INTEGER NOT NULL CHECK (balance >= 0 OR account = 0),
  last_entry INTEGER NOT NULL,
  PRIMARY KEY (account, currency)
) WITHOUT ROWID;

CREATE TABLE questions (
  id INTEGER PRIMARY KEY,
  creator INTEGER NOT NULL,
  status INTEGER NOT NULL,
  mirrored INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  words TEXT NOT NULL,
  record BLOB NOT NULL,
  circle INTEGER NOT NULL
);
CREATE INDEX questions_by_due_at ON questions (due_at) WHERE due_at > 0;

-- What bets change of a market. The rest is in `listings`.
CREATE TABLE markets (
  id INTEGER PRIMARY KEY,
  phase INTEGER NOT NULL,
  changed_at INTEGER NOT NULL,
  volume INTEGER NOT NULL,
  pot INTEGER NOT NULL CHECK (pot >= 0),
  work_due INTEGER NOT NULL,
  record BLOB NOT NULL
);
CREATE INDEX markets_with_work_due ON markets (work_due) WHERE work_due > 0;

CREATE TABLE listings (
  id INTEGER PRIMARY KEY,
  creator INTEGER NOT NULL,
  currency INTEGER NOT NULL,
  words TEXT NOT NULL,
  record BLOB NOT NULL,
  circle INTEGER NOT NULL
);

CREATE TABLE holdings (
  market INTEGER NOT NULL,
  account INTEGER NOT NULL,
  trades INTEGER NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (market, account)
) WITHOUT ROWID;
CREATE INDEX holdings_by_account ON holdings (account, market);

CREATE TABLE proposals (
  id INTEGER PRIMARY KEY,
  market INTEGER NOT NULL,
  status INTEGER NOT NULL,
  record BLOB NOT NULL
);
CREATE INDEX proposals_by_market ON proposals (market, id);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  account INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  record BLOB NOT NULL,
  circle INTEGER NOT NULL
);
CREATE INDEX orders_by_account ON orders (account, id);
CREATE INDEX orders_by_due_at ON orders (due_at) WHERE due_at > 0;

-- Writes that came with an idempotency key.
CREATE TABLE requests (
  actor INTEGER NOT NULL,
  name BLOB NOT NULL,
  expires_at INTEGER NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (actor, name)
) WITHOUT ROWID;
CREATE INDEX requests_by_expires_at ON requests (expires_at);
