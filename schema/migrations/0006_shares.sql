-- In a trade that changes the model: previous_trade less the holding's last such trade before it.
-- Sales follow that chain, which skips the trades in shares.
ALTER TABLE events ADD COLUMN leg_gap INTEGER NOT NULL DEFAULT 0;

-- Skill is now measured by payoffs. A server scores every market anew from the log when it starts.
DELETE FROM scorecards;
DELETE FROM score_sheets;

-- The market's last event when its holdings' profits were last worked out.
ALTER TABLE score_sheets ADD COLUMN valued INTEGER NOT NULL DEFAULT 0;

-- Each holding's profit, with its position at what it was worth at the event `valued`. Amounts are
-- in millionths. `paid_in` is the holding's at that event. Where `appraised` is 1, the columns after
-- it hold an Appraisal (engine/scoring/worth.h).
CREATE TABLE profits (
  account INTEGER NOT NULL,
  market INTEGER NOT NULL,
  valued INTEGER NOT NULL,
  profit INTEGER NOT NULL,
  paid_in INTEGER NOT NULL,
  appraised INTEGER NOT NULL,
  expected INTEGER NOT NULL,
  worst INTEGER NOT NULL,
  best INTEGER NOT NULL,
  sale_cash INTEGER NOT NULL,
  sellable INTEGER NOT NULL,
  moves INTEGER NOT NULL,
  PRIMARY KEY (account, market)
) WITHOUT ROWID;

-- How often each currency's score sheets have been saved, by which servers know that their
-- leaderboards are out of date.
CREATE TABLE score_editions (
  currency INTEGER PRIMARY KEY,
  resolutions INTEGER NOT NULL,
  valuations INTEGER NOT NULL
);

-- So that a page of a list takes no longer in a larger exchange.
CREATE INDEX markets_by_changed_at ON markets (changed_at, id);
CREATE INDEX markets_by_volume ON markets (volume, id);
CREATE INDEX listings_by_creator ON listings (creator, id);
CREATE INDEX questions_by_creator ON questions (creator, id);
CREATE INDEX questions_by_status ON questions (status, id);
CREATE INDEX members_removed ON members (tournament, account) WHERE removed = 1;
