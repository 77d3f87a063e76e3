package markup

import "encoding/json"

// JSON is how both programs write JSON: indented, with a final newline.
func JSON[T any](v T) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}
