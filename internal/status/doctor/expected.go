package doctor

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"sverka/internal/balance"
	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/report/words"
)

// expectedTypes has every key that sverka knows in an item, by its path. "[]" is an element of a list.
var expectedTypes = func() map[string]jx.Type {
	types := map[string]jx.Type{}
	for kind, paths := range map[jx.Type]string{
		jx.String: `errorCode errorMessage splitSource requestedCis cis cisWithoutBrackets status statusEx
			gtin productName productGroup brand country tnVedEaes tnVedEaesGroup exciseProductCode volumeSpecialPack
			emissionType emissionDate producedDate applicationDate introducedDate connectDate expirationDate
			generalPackageType packageType parent child[] ogvs[] withdrawReason withdrawReasonOther turnoverType
			batchNumber partyNumber manufacturerSerialNumber prVetDocument kpp fiasId
			ownerInn ownerName producerInn producerName manufacturerInn manufacturerName
			importerInn importerName contractInn contractName exporterName
			expirations[].expirationStorageDate expirations[].storageConditionName
			certDoc[].type certDoc[].number certDoc[].date certDoc[].wellNumber certDoc[].model
			certDocRequirementDetails.notRequiredReason licences[].licenceNumber licences[].licenceDate
			declaration.declarationRegNumber declaration.declarationDate declaration.declarationId
			ownerMod.kpp ownerMod.fiasId ownerMod.address applicationMod.kpp applicationMod.fiasId applicationMod.address`,
		jx.Number: `productGroupId maxRetailPrice mcGtinCop[] productWeightGr productLengthMm quantityInPack
			expirations[].storageConditionId certDoc[].indx certDoc[].statusGroup ownerMod.modId
			partialSaleInfo.innerUnitCount partialSaleInfo.soldUnitCount partialSaleInfo.rest`,
		jx.Bool: `markWithdraw isMultipleSales isTracking isVarQuantity isExcisableProduct
			partialSaleInfo.correctRest certDocRequirementDetails.isRequired`,
		jx.Array: `child ogvs expirations certDoc licences mcGtinCop`,
		jx.Object: `cisInfo partialSaleInfo expirations[] certDoc[] certDocRequirementDetails licences[]
			declaration ownerMod applicationMod`,
	} {
		for path := range strings.FieldsSeq(paths) {
			types[path] = kind
		}
	}
	return types
}()

// isUsed reports whether sverka reads the key with this path. It only stores the others.
func isUsed(path string) bool {
	key, _, _ := strings.Cut(path, ".")
	key = strings.TrimSuffix(key, "[]")
	return field.ByKey([]byte(key)) != nil || slices.Contains([]string{"cisInfo", "requestedCis", "cis", "errorCode"}, key)
}

// knownValues has, for each key whose values are the registry's constants, a test for those that sverka knows.
var knownValues = map[string]func(string) bool{
	"errorCode":          func(code string) bool { return slices.Contains([]string{"401", "403", "404", "504", "701"}, code) },
	"status":             rules.IsKnownStatus,
	"statusEx":           hasWords(field.StatusEx.Field),
	"withdrawReason":     hasWords(field.WithdrawReason.Field),
	"ogvs[]":             hasWords(field.OGVs.Field),
	"productGroup":       balance.IsKnownGroup,
	"generalPackageType": isPackageType,
	"packageType":        isPackageType,
}

// expectedForms has, for some other keys, the form of their values and a test for it. Those values are never shown.
var expectedForms = map[string]form{
	"expirationDate":                      date,
	"expirations[].expirationStorageDate": date,
	"parent":                              identity,
	"child[]":                             identity,
	"ownerInn":                            {"a tax number", func(text string) bool { return strings.Trim(text, "0123456789") == "" }},
}

type form struct {
	name  string
	holds func(string) bool
}

var (
	date = form{"a date that sverka can read", func(text string) bool {
		_, readable := calendar.ParseDate(text)
		return readable
	}}
	identity = form{"a code as sverka spells it", func(text string) bool {
		code, err := cis.Parser{}.Parse(text)
		return err == nil && code.CIS == text
	}}
)

func hasWords(f *field.Field) func(string) bool {
	return func(value string) bool { return words.English.Value(f.Name, value) != value }
}

func isPackageType(kind string) bool {
	return slices.Contains([]string{"UNIT", "GROUP", "SET", "BUNDLE", "BOX", "ATK", "LEVEL1", "LEVEL2", "LEVEL3", "LEVEL4", "LEVEL5"}, kind)
}
