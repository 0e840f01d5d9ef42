// Sverka keeps product marking codes in PostgreSQL up to date with the Chestny Znak registry.
package main

import (
	"os"

	"sverka/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
