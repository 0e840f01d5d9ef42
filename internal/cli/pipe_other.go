//go:build !linux

package cli

// handOver writes text. Only Linux tells a writer what is still in its pipe.
func handOver(out *stream, text []byte) error {
	_, err := out.Write(text)
	return err
}
