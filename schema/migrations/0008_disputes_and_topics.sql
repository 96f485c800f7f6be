-- 1 while a dispute of the question's answer awaits a ruling.
ALTER TABLE questions ADD COLUMN disputed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX questions_disputed ON questions (id) WHERE disputed = 1;

ALTER TABLE listings ADD COLUMN unlisted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX listings_unlisted ON listings (id) WHERE unlisted = 1;

-- An unlisted market has no rows here, so no topic leads to it.
CREATE TABLE market_topics (
  market INTEGER NOT NULL,
  topic TEXT NOT NULL,
  PRIMARY KEY (market, topic)
) WITHOUT ROWID;
CREATE INDEX market_topics_by_topic ON market_topics (topic, market);

CREATE TABLE market_follows (
  market INTEGER NOT NULL,
  account INTEGER NOT NULL,
  PRIMARY KEY (market, account)
) WITHOUT ROWID;
CREATE INDEX market_follows_by_account ON market_follows (account, market);

CREATE TABLE topic_follows (
  topic TEXT NOT NULL,
  account INTEGER NOT NULL,
  PRIMARY KEY (topic, account)
) WITHOUT ROWID;
CREATE INDEX topic_follows_by_account ON topic_follows (account, topic);
