package trace_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/report/trace"
)

func TestABackgroundThatFallsBehindStopsWithNoGap(t *testing.T) {
	b, megabyte := trace.NewBackground(), make([]byte, 1<<20)
	for range 63 {
		_, err := b.Write(megabyte)
		require.NoError(t, err)
	}
	_, err := b.Write(make([]byte, 2<<20))
	require.ErrorIs(t, err, trace.ErrTooSlow)
	_, err = b.Write([]byte("this would fit"))
	require.ErrorIs(t, err, trace.ErrTooSlow)

	var out bytes.Buffer
	b.Start(&out, func(error) {})
	require.ErrorIs(t, b.Close(), trace.ErrTooSlow)
	assert.Equal(t, 63<<20, out.Len())
}

func TestABackgroundTellsOfAFailedWrite(t *testing.T) {
	b, told := trace.NewBackground(), make(chan error)
	reader, closed := io.Pipe()
	reader.Close()
	_, _ = b.Write([]byte("line\n"))
	b.Start(closed, func(err error) { told <- err })
	require.ErrorIs(t, <-told, io.ErrClosedPipe)
	assert.ErrorIs(t, b.Close(), io.ErrClosedPipe)
}
