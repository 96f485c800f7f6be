-- In a trade that changes the model: previous_trade less the holding's last such trade before it.
-- Sales follow that chain, which skips the trades in shares.
ALTER TABLE events ADD COLUMN leg_gap INTEGER NOT NULL DEFAULT 0;
