package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/doctest"
	"example.com/queuelab/sim/serve"
)

// client is a COMMAND for serve that works on every system.
func client() {
	switch args := os.Args[2:]; os.Args[1] {
	case "print":
		for _, name := range args {
			fmt.Println(os.Getenv(name))
		}
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "exit":
		code, _ := strconv.Atoi(args[0])
		os.Exit(code)
	case "health": // Over TLS, with the roots in the file that a variable names.
		roots := x509.NewCertPool()
		pem, _ := os.ReadFile(os.Getenv(args[0]))
		roots.AppendCertsFromPEM(pem)
		address := regexp.MustCompile(`sb://([^;]+)`).FindStringSubmatch(os.Getenv("SERVICEBUS_CONNECTION_STRING"))[1]
		secure := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
		reply, err := secure.Get("https://" + address + "/health")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(reply.Status)
	case "post": // Pairs of a path and a body, for QUEUELAB_URL.
		for pair := range slices.Chunk(args, 2) {
			reply, err := http.Post(os.Getenv("QUEUELAB_URL")+pair[0], "application/json", strings.NewReader(pair[1]))
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(reply.Status)
		}
	case "crash": // Its first start asks to be killed, and the second ends well.
		if os.Mkdir(args[0], 0o777) != nil {
			fmt.Println("started again")
			return
		}
		os.Args = []string{"client", "post", "/faults", `{"crash": "command", "down": "10ms"}`}
		client()
		time.Sleep(time.Hour)
	case "trap": // It needs the services to be there still after the signal.
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		fmt.Println("waiting")
		fmt.Println(<-signals)
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Args = []string{"client", "health", "QUEUELAB_CA_FILE"}
		client()
		os.Exit(7)
	}
}

var onFreePorts = []string{"serve", "--port", "0", "--storage-port", "0"}

// readUntil reads lines up to the one with this start.
func readUntil(t *testing.T, lines *bufio.Reader, start string) (read string) {
	t.Helper()
	for line := ""; !strings.HasPrefix(line, start); read += line {
		var err error
		line, err = lines.ReadString('\n')
		require.NoError(t, err, read)
	}
	return read
}

func TestServeNamesTheFlagOfEachPortInUse(t *testing.T) {
	args := []string{"serve", "--port", "0"}
	for _, flag := range []string{"--admin-port", "--storage-port"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		defer listener.Close()
		args = append(args, flag, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	folder := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "simulate", append(args, "--ca-file", "ca.pem")...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	assert.EqualError(t, err, "exit status 2")
	assert.Regexp(t, "port "+args[4]+" of 127.0.0.1 is in use.* --admin-port N", string(output))
	assert.Regexp(t, "port "+args[6]+" of 127.0.0.1 is in use.* --storage-port N", string(output))
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, files, "scripts take the certificate as the sign that the ports listen")
}

func TestTheManualsKeysAreValid(t *testing.T) {
	keys, err := serve.ParseKeys("serve.md", []byte(doctest.Blocks(t, doctest.Read(t, "serve.md"), "yaml")[0]))
	require.NoError(t, err)
	assert.Equal(t, "my-own-key", keys.Rules[0].Key)
	assert.Equal(t, "key in Base64", string(keys.Account.Key))
}
