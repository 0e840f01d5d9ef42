package postgres

// Column returns one value of each row, as an array for a statement that calls unnest.
func Column[Row, Value any](rows []Row, of func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
}
