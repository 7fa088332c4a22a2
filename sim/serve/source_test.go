package serve

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheShownVariablesHoldNoKeyOfTheUsers(t *testing.T) {
	s, accountKey := startWithQueues(t), []byte("a secret of the account")
	var err error
	_, s.offered, err = Keys{Rules: []Rule{{Name: "mine", Key: "hunter2"}}, Account: &Account{Key: accountKey}}.accepted(false, "lab")
	require.NoError(t, err)
	shown := fmt.Sprint(s.ShownVariables())
	assert.Contains(t, shown, "SharedAccessKeyName=mine;")
	assert.NotContains(t, shown, "hunter2")
	assert.NotContains(t, shown, base64.StdEncoding.EncodeToString(accountKey))
}
