package apitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"sverka/internal/simulator"
)

// Info returns the tracked fields of a state as the registry's cisInfo, in one fixed spelling.
func Info(s simulator.State) []byte {
	var expirations []string
	for _, date := range s.Expirations {
		expirations = append(expirations, `{"expirationStorageDate": "`+date+`"}`)
	}
	sale := "null"
	if p := s.PartialSale; p.Units > 0 {
		sale = fmt.Sprintf(`{"innerUnitCount": %d, "soldUnitCount": %d, "rest": %d}`, p.Units, p.Sold, p.Units-p.Sold)
	}
	var certificates []string
	for _, group := range s.Certificates.Groups[:s.Certificates.Count] {
		certificates = append(certificates, fmt.Sprintf(`{"statusGroup": %d}`, group))
	}
	ogvs, _ := json.Marshal(s.OGVs)
	child, _ := json.Marshal(s.Child)
	return fmt.Appendf(nil, `{"status": %q, "statusEx": %q, "ownerInn": %q, "ogvs": %s, "parent": %q, "child": %s, "expirationDate": %q,
		"withdrawReason": %q, "markWithdraw": %t, "expirations": [%s], "partialSaleInfo": %s, "isMultipleSales": %t, "isTracking": %s,
		"certDoc": [%s]}`,
		s.Status, s.StatusEx, s.OwnerINN, ogvs, s.Parent, child, s.ExpirationDate,
		s.WithdrawReason, s.MarkWithdraw, strings.Join(expirations, ","), sale, s.MultipleSales, cmp.Or(s.Tracking, "null"),
		strings.Join(certificates, ","))
}
