package report

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"strconv"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// object is a JSON object that keeps its keys in order.
type object[V any] []member[V]

type member[V any] struct {
	key   string
	value V
}

func (o object[V]) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	b.WriteByte('{')
	for i, m := range o {
		key, _ := json.Marshal(m.key)
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			b.WriteByte(',')
		}
		b.Write(key)
		b.WriteByte(':')
		b.Write(value)
	}
	b.WriteByte('}')
	return b.Bytes(), nil
}

// number is a figure in JSON: null if it has no data.
type number model.Figure

func (n number) MarshalJSON() ([]byte, error) {
	if !n.Known {
		return []byte("null"), nil
	}
	return []byte(plainNumber(n.Value)), nil
}

func plainNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// listOfNumbers finds the lists that read better on one line. It cannot match inside a string, which has no raw line break.
var listOfNumbers = regexp.MustCompile(`\[\n[-+e\d.,\s]+\]`)

func writeJSON[V any](w io.Writer, value V) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	encoded = listOfNumbers.ReplaceAllFunc(encoded, func(list []byte) []byte { return bytes.Join(bytes.Fields(list), nil) })
	_, err = w.Write(append(jsonline.TerminalSafe(encoded), '\n'))
	return err
}
