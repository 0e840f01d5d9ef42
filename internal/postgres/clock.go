package postgres

import "time"

// ClockSlack is how far a stored time may lie ahead of a transaction's own, because others have committed
// since it began. A time that lies further ahead was stored before the database's clock was set back.
const ClockSlack = 5 * time.Second
