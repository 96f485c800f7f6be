-- Each platform's users get a name space of their own: storage/upgrades.cpp writes the claims of
-- names anew from the log.

-- The log says only that an account has a webhook. `delivered` is the last event that it need not
-- be sent again, and `failure` says why the last try failed, or is empty.
CREATE TABLE webhooks (
  account INTEGER PRIMARY KEY,
  url TEXT NOT NULL,
  secret BLOB NOT NULL,
  delivered INTEGER NOT NULL,
  failure TEXT NOT NULL
);
