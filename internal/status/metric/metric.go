// Package metric registers Prometheus metrics that several objects may share.
package metric

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
)

// Register returns the collector that r has under c's name, which is c itself the first time.
// With a nil r, it returns c.
func Register[C prometheus.Collector](r prometheus.Registerer, c C) C {
	if r == nil {
		return c
	}
	err := r.Register(c)
	if earlier, ok := errors.AsType[prometheus.AlreadyRegisteredError](err); ok {
		return earlier.ExistingCollector.(C)
	} else if err != nil {
		panic(err) // Two different metrics have one name, which is a bug.
	}
	return c
}
