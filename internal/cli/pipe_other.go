//go:build !linux

package cli

// writeAndAwaitReader writes text. Only Linux tells a writer what is still in its pipe.
func writeAndAwaitReader(out *stream, text []byte) error {
	_, err := out.Write(text)
	return err
}
