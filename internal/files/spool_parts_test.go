package files

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestEachPartComesBackAsItWasWritten(t *testing.T) {
	t.Parallel()
	var spool PartSpool
	defer spool.Close()
	random, want := rand.New(rand.NewPCG(1, 1)), make([][]byte, 20)
	for written := 0; written < 4*partsMemory; {
		part, size := random.IntN(len(want)-1), 1+random.IntN(1<<random.IntN(18))
		data := bytes.Repeat([]byte{byte(random.Int())}, size)
		spool.Append(part, data)
		want[part] = append(want[part], data...)
		written += size
	}
	if spool.file.file == nil {
		t.Error("all parts stayed in memory")
	}
	for part := range want {
		if got, err := spool.ReadAll(part); err != nil || !bytes.Equal(got, want[part]) {
			t.Errorf("part %d: got %d bytes and %v, want %d bytes", part, len(got), err, len(want[part]))
		}
	}
}
