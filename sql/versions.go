package sql

import (
	"fmt"
	"regexp"
	"strings"
)

// versionsOfCodes is the rows of current_versions, with their ctids, for the codes @codes of the bucket @bucket.
// A statement reads it as FROM {{versions}}. Its column queue_status is record_status as users see it.
//
// Finding a code through two indexes costs as much as scanning a dozen rows. So where many of a bucket's codes are
// wanted, the first half scans the bucket, and otherwise the second finds each code. IS TRUE makes the test of a row a hash look-up.
const versionsOfCodes = `(
    SELECT *, CASE WHEN {{leased @bucket}} THEN 'PROCESSING' ELSE record_status::text END AS queue_status
    FROM (
        SELECT ctid, %[1]s FROM sverka.current_versions
        WHERE %[2]s AND bucket = @bucket AND is_current AND (cis IN (SELECT unnest(@codes::text[]))) IS TRUE
        UNION ALL
        SELECT found.* FROM sverka.codes c,
        LATERAL (SELECT ctid, %[1]s FROM sverka.current_versions WHERE bucket = @bucket AND code_id = c.id AND is_current LIMIT 1) found
        WHERE NOT %[2]s AND c.bucket = @bucket AND c.cis = ANY (@codes::text[])
    ) wanted
)`

const (
	versionColumns = `cis, code_id, lifecycle_num, account, record_status, forgotten, check_only, cadence, priority,
        scheduled_at, updated_at, state_hash, tracked_fields, attempts, failed_at, cause, detail`
	areManyCodes = `(cardinality(@codes::text[]) > 20
        AND 12 * cardinality(@codes::text[]) > (SELECT last_code_id FROM sverka.buckets WHERE bucket = @bucket))`
)

// isLeased says whether the row's code_id is in a batch. A statement has it as {{leased BUCKET}}.
const isLeased = `((code_id IN (SELECT unnest(code_ids) FROM sverka.batches WHERE bucket = $1)) IS TRUE)`

var leasedPlaceholder = regexp.MustCompile(`\{\{leased ([^}]+)}}`)

func expandVersions(statement string) string {
	statement = strings.ReplaceAll(statement, "{{versions}}", fmt.Sprintf(versionsOfCodes, versionColumns, areManyCodes))
	return leasedPlaceholder.ReplaceAllString(statement, isLeased)
}

// scatteredVersions is versionsOfCodes for codes of any buckets, with the column bucket.
const scatteredVersions = `(
    SELECT c.bucket, found.*,
           CASE WHEN EXISTS (SELECT 1 FROM sverka.batches l WHERE l.bucket = c.bucket AND c.id = ANY (l.code_ids))
                THEN 'PROCESSING' ELSE record_status::text END AS queue_status
    FROM sverka.codes c,
    LATERAL (SELECT ` + versionColumns + ` FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current LIMIT 1) found
    WHERE c.cis = ANY (@codes::text[])
)`

// AcrossBuckets is Query for a statement that reads FROM {{versions}} v. The result has no parameter @bucket, and takes codes of any buckets.
func AcrossBuckets(name string) string {
	return strings.NewReplacer(expandVersions("{{versions}}"), scatteredVersions, "@bucket", "v.bucket").Replace(Query(name))
}
