package balance

import (
	"errors"
	"strconv"
)

// groupNumbers are the registry's numbers of its product groups. The settings may give a number for any other.
var groupNumbers = map[string]int{
	"lp": 1, "shoes": 2, "tobacco": 3, "perfumery": 4, "tires": 5, "electronics": 6, "milk": 8, "bicycle": 9, "wheelchairs": 10,
	"alcohol": 11, "otp": 12, "water": 13, "furs": 14, "beer": 15, "ncp": 16, "bio": 17, "antiseptic": 19, "petfood": 20,
	"seafood": 21, "nabeer": 22, "softdrinks": 23, "meat": 25, "vetpharma": 26, "toys": 27, "radio": 28, "titan": 31,
	"conserve": 32, "vegetableoil": 33, "opticfiber": 34, "chemistry": 35, "books": 36, "grocery": 37, "pharmaraw": 38,
	"construction": 39, "fire": 40, "heater": 41, "cableraw": 42, "autofluids": 43, "polymer": 44, "sweets": 45, "carparts": 48,
	"furslp": 49, "nicotindev": 50, "gadgets": 51, "frozen": 52, "fertilizers": 53, "homeware": 54, "pyrotechnics": 59,
}

// IsKnownGroup reports whether the registry is known to have a product group of this name.
func IsKnownGroup(group string) bool { return groupNumbers[group] != 0 }

// GroupNumber returns the number of a product group that has an export, given its name or its number.
func GroupNumber(group string) (int, error) {
	if n, err := strconv.Atoi(group); err == nil && n > 0 {
		return n, nil
	}
	switch group {
	case "cableraw", "meat", "polymer":
		return 0, errors.New("the registry has no export for this product group")
	}
	if !IsKnownGroup(group) {
		return 0, errors.New("sverka knows no product group of this name: give the group's number")
	}
	return groupNumbers[group], nil
}
