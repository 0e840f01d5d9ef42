package field

import "slices"

// Field is one row of the table.
type Field struct {
	// Name is sverka's name for the field: in JSON, settings, flags and imported tables.
	Name string
	// Key is the registry's name for the field.
	Key  string
	Kind Kind
	// Position is the field's number in the hash, or untracked. Stored hashes depend on it.
	Position int
	// Aliases are other names that the field's column may have in an imported table.
	Aliases []string
	// Indexable says that codes can be found by the field's value.
	Indexable bool
	// RarelyCleared says that the registry hardly ever removes a value. An import
	// therefore takes a null for a value that the source did not keep.
	RarelyCleared bool
	// Alarming, if set, says which values are a change even if the stored answer lacks the
	// field, and is from before the field was tracked. See State.Confirms.
	Alarming func(value string) bool
	// Hidden says that the field is not in All, so users do not see it among a state's fields.
	Hidden bool

	slot int // the index of the value in State.texts or State.lists
}

// untracked is the Position of a field whose change makes no new version.
const untracked = -1

// A Kind says what a field's values are, and so how they are read, compared and shown.
type Kind int

// The kinds.
const (
	Word  Kind = iota // a constant of the registry's, or digits
	INN               // a tax number
	Code              // a marking code
	Date              // a date, with or without a time
	Bool              // true or false; absent is false
	Words             // a list of Word
	Codes             // a list of Code

	// The kinds below accept a value of any type.

	Dates        // a list of Date, each in an object of its own
	Sale         // a PartialSale
	LenientBool  // true or false; absent is false
	OptionalBool // true, false or absent
	Certificates // Revoked, Doubtful or absent, for a list of documents
)

// IsList reports whether a value of the kind is a list.
func (k Kind) IsList() bool { return k == Words || k == Codes || k == Dates }

// IsFlag reports whether a value of the kind is true or false, and never absent.
func (k Kind) IsFlag() bool { return k == Bool || k == LenientBool }

// Tracked reports whether a change of the field makes a new version.
func (f *Field) Tracked() bool { return f.Position != untracked }

// These are fields by the Go type of their values, so that a State cannot be read with the wrong one.
type (
	// Text is a field whose value is a string.
	Text struct{ *Field }
	// List is a field whose value is a sorted list of strings.
	List struct{ *Field }
	// Flag is a field whose value is a bool.
	Flag struct{ *Field }
	// OptionalFlag is a field whose value is true, false or absent.
	OptionalFlag struct{ *Field }
	// Counts is a field whose value is a PartialSale.
	Counts struct{ *Field }
)

// The table's rows, in its order. Callers must not change them.
var (
	Decoded   []*Field // every row
	All       []*Field // the rows that users see
	Tracked   []*Field // the index of each is its Position
	Indexable []*Field
)

// byKeyLength finds a key several times faster than a map, which counts for every key of every answer.
var byKeyLength [32][]*Field

func text(f Field) Text                 { return Text{add(f)} }
func list(f Field) List                 { return List{add(f)} }
func flag(f Field) Flag                 { return Flag{add(f)} }
func optionalFlag(f Field) OptionalFlag { return OptionalFlag{add(f)} }
func counts(f Field) Counts             { return Counts{add(f)} }

func add(row Field) *Field {
	f := &row
	for _, earlier := range Decoded {
		if earlier.Kind.IsList() == f.Kind.IsList() {
			f.slot++
		}
	}
	Decoded = append(Decoded, f)
	if !f.Hidden {
		All = append(All, f)
	}
	if f.Tracked() {
		Tracked = append(Tracked, f)
	}
	if f.Indexable {
		Indexable = append(Indexable, f)
	}
	sameLength := &byKeyLength[len(f.Key)%len(byKeyLength)]
	*sameLength = append(*sameLength, f)
	return f
}

// ByKey returns the field that the registry calls so, or nil.
func ByKey(key []byte) *Field {
	for _, f := range byKeyLength[len(key)%len(byKeyLength)] {
		if f.Key == string(key) {
			return f
		}
	}
	return nil
}

// ByName returns the field of All that sverka calls so, or nil.
func ByName(name string) *Field {
	if i := slices.IndexFunc(All, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Names returns the names of some fields, such as All.
func Names(fields []*Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
