package jsonfile

import "encoding/json"

// ReadText is Read, without decoding the object.
func ReadText(path string, newest int) ([]byte, error) { return Read[json.RawMessage](path, newest) }
