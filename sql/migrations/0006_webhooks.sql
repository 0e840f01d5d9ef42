-- When a webhook's receiver answered 410 Gone. Nothing is sent to it until an operator clears this.
ALTER TABLE sverka.consumers ADD COLUMN disabled_at timestamptz;
