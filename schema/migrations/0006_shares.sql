-- In a trade that changes the model: previous_trade less the holding's last such trade before it.
-- Sales follow that chain, which skips the trades in shares.
ALTER TABLE events ADD COLUMN leg_gap INTEGER NOT NULL DEFAULT 0;

-- Skill is now measured by payoffs. A server scores every market anew from the log when it starts.
DELETE FROM scorecards;
DELETE FROM score_sheets;

-- The market's last event when its holdings' profits were last worked out.
ALTER TABLE score_sheets ADD COLUMN valued INTEGER NOT NULL DEFAULT 0;

-- Each holding's profit in millionths, with its position at what it was worth at the event `valued`.
CREATE TABLE profits (
  account INTEGER NOT NULL,
  market INTEGER NOT NULL,
  valued INTEGER NOT NULL,
  profit INTEGER NOT NULL,
  PRIMARY KEY (account, market)
);
