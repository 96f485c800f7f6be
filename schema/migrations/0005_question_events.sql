-- Each question's own events, from which its past is read. `aspect` is 0 for those that set its
-- terms, and 1 for those that set its status. storage/upgrades.cpp fills this in from the log, and
-- with it a question's `reworded_at` and `resolved_by_admin`.
CREATE TABLE question_events (
  question INTEGER NOT NULL,
  aspect INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  PRIMARY KEY (question, aspect, seq)
) WITHOUT ROWID;
