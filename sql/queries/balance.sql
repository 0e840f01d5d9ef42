-- The registry's balances. $1 is the account, and $2 the product group.

-- name: read_balances
-- Those of the accounts $1, or of all.
SELECT account, product_group, taken_at, codes, error, ordered_at FROM sverka.balances
WHERE $1::text[] IS NULL OR account = ANY ($1)
ORDER BY account, product_group;

-- name: open_balance
-- Makes the row if it is missing, and returns the export that is under way.
INSERT INTO sverka.balances AS b (account, product_group) VALUES ($1, $2)
ON CONFLICT (account, product_group) DO UPDATE SET task_id = b.task_id
RETURNING ordered_at, task_id, taken_at, now();

-- name: start_order
-- Unless another process has ordered, or has taken the balance in, since the caller read the times $3 and $4.
UPDATE sverka.balances SET ordered_at = now(), task_id = ''
WHERE account = $1 AND product_group = $2 AND ordered_at IS NOT DISTINCT FROM $3 AND taken_at IS NOT DISTINCT FROM $4
RETURNING ordered_at;

-- name: save_task
-- The order of the time $3 became the task $4.
UPDATE sverka.balances SET task_id = $4 WHERE account = $1 AND product_group = $2 AND ordered_at = $3;

-- name: drop_order
UPDATE sverka.balances SET ordered_at = NULL, task_id = '' WHERE account = $1 AND product_group = $2 AND ordered_at = $3;

-- name: record_balance
-- It had $3 codes.
INSERT INTO sverka.balances (account, product_group, taken_at, codes) VALUES ($1, $2, now(), $3)
ON CONFLICT (account, product_group) DO UPDATE SET taken_at = excluded.taken_at, codes = excluded.codes, error = '', ordered_at = NULL, task_id = '';

-- name: record_balance_error
UPDATE sverka.balances SET error = $3 WHERE account = $1 AND product_group = $2;

-- name: read_last_scheduled
-- The last time of the schedule that a daemon took up, or else $3, and whether an export is under way.
SELECT coalesce(max(scheduled_for), $3), count(ordered_at) > 0 FROM sverka.balances WHERE account = $1 AND product_group = $2;

-- name: take_scheduled_pull
-- Changes a row unless a daemon has taken up the time $3 already.
INSERT INTO sverka.balances AS b (account, product_group, scheduled_for) VALUES ($1, $2, $3)
ON CONFLICT (account, product_group) DO UPDATE SET scheduled_for = excluded.scheduled_for
WHERE b.scheduled_for IS NULL OR b.scheduled_for < excluded.scheduled_for;

-- name: lock_balance_calls
-- $2 is the method here.
INSERT INTO sverka.balance_calls AS c (account, method, times) VALUES ($1, $2, '{}')
ON CONFLICT (account, method) DO UPDATE SET times = c.times
RETURNING times, clock_timestamp();

-- name: save_balance_calls
UPDATE sverka.balance_calls SET times = $3 WHERE account = $1 AND method = $2;
