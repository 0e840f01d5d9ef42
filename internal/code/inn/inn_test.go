package inn

import (
	"fmt"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestParsingOwners(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                          "[7700000001]",
		"770000000123":              "[7700000001 770000000123]",
		" 7700000002, 7700000001\n": "[7700000001 7700000002]",
		"12345678 12345678901234":   "[7700000001 12345678 12345678901234]",
		"200988541":                 "[7700000001 200988541]", // of Belarus
	} {
		owners, err := ParseList([]string{"7700000001", text}, nil)
		pgtest.Must(t, err)
		pgtest.Equal(t, text, fmt.Sprint(owners), want)
	}
	for _, text := range []string{"1234567", "770000000", "77000000011", "7700000001234", "123456789012345", "ООО", "7700000001,77"} {
		if _, err := ParseList([]string{text}, nil); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
