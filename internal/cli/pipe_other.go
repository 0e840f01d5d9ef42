//go:build !linux

package cli

import "os"

// handOver writes text. Only Linux tells a writer what is still in its pipe.
func handOver(out *os.File, text []byte) error {
	_, err := out.Write(text)
	return err
}
