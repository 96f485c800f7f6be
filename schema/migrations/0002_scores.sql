-- What leaderboards and profiles read in place of the bets. Both follow from the log, and are
-- brought up to date after each round of payouts. `record` holds a Scorecard or a ScoreSheet.

CREATE TABLE scorecards (
  account INTEGER NOT NULL,
  market INTEGER NOT NULL,
  through INTEGER NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (account, market)
);

-- `progress` is the market's `final_version`, and one more once it is settled.
CREATE TABLE score_sheets (
  market INTEGER PRIMARY KEY,
  currency INTEGER NOT NULL,
  progress INTEGER NOT NULL,
  settled INTEGER NOT NULL,
  record BLOB NOT NULL
);
