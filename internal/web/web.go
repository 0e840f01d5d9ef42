// Package web is the page at /. It is static files that call the HTTP API like any other
// program, so it has no rights of its own.
package web

import (
	"embed"
	"html/template"
	"net/http"
	"strings"
	"time"

	"sverka/internal/report/words"
)

//go:embed page
var page embed.FS

var index = template.Must(template.ParseFS(page, "page/index.html"))

// policy lets the page load only its own files, and makes the browser refuse to turn text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Options say what the page offers.
type Options struct {
	// Sample is a delivery document, which comes with the simulator.
	// The page then offers to try it, and says that its data is made up.
	Sample []byte
	// Accounts lets the user choose an account.
	Accounts bool
	// Timezone decides which day is today.
	Timezone *time.Location
}

// Serves reports whether a path is that of the page, or of one of its files.
func Serves(path string) bool {
	return path == "/" || strings.HasPrefix(path, "/page/") || strings.HasPrefix(path, "/words/")
}

// Register adds the page's routes.
func Register(mux *http.ServeMux, opts Options) {
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("Referrer-Policy", "no-referrer")
			handler(w, r)
		})
	}
	handle("/{$}", func(w http.ResponseWriter, _ *http.Request) { _ = index.Execute(w, opts) })
	handle("/page/{file}", http.FileServerFS(page).ServeHTTP)
	handle("/words/{file}", http.StripPrefix("/words", http.FileServerFS(words.Files)).ServeHTTP)
	if opts.Sample != nil {
		handle("/sample.xml", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(opts.Sample) })
	}
}
