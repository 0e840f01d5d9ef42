-- A lease holds for its length both after and before renewed_at. So it also ends when the database's clock is set back.

-- name: campaign
-- Takes the lead or renews it. Stored settings for reviews that have tax numbers give way only to others that have some.
UPDATE sverka.leader
SET node = @node, daemon = @daemon, renewed_at = now(), lease = @lease::interval,
    settings = settings || CASE WHEN settings #> '{review,companies}' IS NOT NULL AND @settings::text::jsonb #> '{review,companies}' IS NULL
                                THEN @settings::text::jsonb - 'review' ELSE @settings::text::jsonb END
WHERE node = @node OR @take_over OR @daemon AND NOT daemon OR now() >= renewed_at + lease OR now() <= renewed_at - lease;

-- name: resign
UPDATE sverka.leader SET lease = '0' WHERE node = $1;

-- name: read_leader
SELECT node, daemon, now() < renewed_at + lease AND now() > renewed_at - lease, settings FROM sverka.leader;
