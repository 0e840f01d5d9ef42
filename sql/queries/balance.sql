-- The registry's balances. Unless a statement says otherwise, $1 is the account, and $2 the product group.

-- name: read_balances
-- Returns the balances of the accounts $1, or with NULL of all accounts.
SELECT account, product_group, taken_at, codes, error, ordered_at FROM sverka.balances
WHERE $1::text[] IS NULL OR account = ANY ($1)
ORDER BY account, product_group;

-- name: open_balance
-- Makes the row if it is missing, and returns the export that is under way.
INSERT INTO sverka.balances AS b (account, product_group) VALUES ($1, $2)
ON CONFLICT (account, product_group) DO UPDATE SET task_id = b.task_id
RETURNING ordered_at, task_id, taken_at, now();

-- name: start_order
-- Records a new order. It changes nothing if another process has ordered an export, or has taken the
-- balance in, since the caller read ordered_at and taken_at.
UPDATE sverka.balances SET ordered_at = now(), task_id = ''
WHERE account = @account AND product_group = @product_group
  AND ordered_at IS NOT DISTINCT FROM @ordered_at AND taken_at IS NOT DISTINCT FROM @taken_at
RETURNING ordered_at;

-- name: save_task
-- Records the registry's task for an order.
UPDATE sverka.balances SET task_id = @task_id
WHERE account = @account AND product_group = @product_group AND ordered_at = @ordered_at;

-- name: drop_order
-- Forgets the order that was made at the time $3.
UPDATE sverka.balances SET ordered_at = NULL, task_id = '' WHERE account = $1 AND product_group = $2 AND ordered_at = $3;

-- name: record_balance
-- Records that a balance of $3 codes was taken in.
INSERT INTO sverka.balances (account, product_group, taken_at, codes) VALUES ($1, $2, now(), $3)
ON CONFLICT (account, product_group) DO UPDATE
SET taken_at = excluded.taken_at, codes = excluded.codes, error = '', ordered_at = NULL, task_id = '';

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
-- Locks the row of the method $2, and returns the times of its recent calls.
INSERT INTO sverka.balance_calls AS c (account, method, times) VALUES ($1, $2, '{}')
ON CONFLICT (account, method) DO UPDATE SET times = c.times
RETURNING times, clock_timestamp();

-- name: save_balance_calls
UPDATE sverka.balance_calls SET times = $3 WHERE account = $1 AND method = $2;
