// The generator writes the dashboards in ../dashboards: run `go run .` in this folder.
// It is a module of its own, which keeps Grafana's SDK out of sverka's go.mod.
package main

import (
	"log"
	"os"
	"path/filepath"
)

var boards = []board{dailyRun, workers, feed}

func main() {
	for _, b := range boards {
		if err := b.write(); err != nil {
			log.Fatalf("%s: %v", b.name, err)
		}
	}
}

func (b board) write() error {
	text, err := b.render()
	if err != nil {
		return err
	}
	return os.WriteFile(b.file(), text, 0o644)
}

func (b board) file() string { return filepath.Join("..", "dashboards", b.name+".json") }
