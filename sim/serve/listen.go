package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// The address and ports that Microsoft's emulators have.
const (
	DefaultHost        = "127.0.0.1"
	DefaultPort        = 5672
	DefaultAdminPort   = 5300
	DefaultStoragePort = 10001
)

// usualUsers says which programs take a port by default.
var usualUsers = map[int]string{
	DefaultPort:        "the Service Bus emulator, RabbitMQ or another simulate serve",
	DefaultAdminPort:   "the Service Bus emulator or another simulate serve",
	DefaultStoragePort: "Azurite or another simulate serve",
}

// ConfigError is a value of [Config] that does not work. Its text names the flag of simulate serve that gives the value.
type ConfigError struct{ Problem, Fix string }

func (e *ConfigError) Error() string { return e.Problem + "; " + e.Fix }

// place is where the server listens, and how clients reach it.
type place struct {
	listen netip.Addr
	dial   netip.Addr // not a name: with a name, Storage's SDKs may not look for the account in the path
	names  []string   // all that the certificate has
}

func (p place) isLoopback() bool { return p.listen.IsLoopback() }

var hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.?$`)

func findPlace(host string, tlsNames []string) (p place, err error) {
	host = strings.Trim(cmp.Or(host, DefaultHost), "[]")
	if p.listen, err = resolveHost(host); err != nil {
		return p, err
	}
	for _, name := range tlsNames {
		if net.ParseIP(name) == nil && !hostName.MatchString(strings.TrimPrefix(name, "*.")) {
			return p, &ConfigError{fmt.Sprintf("--tls-name %q is not a host name or an IP address", name),
				"give one such as lab.example.com, in ASCII, with no scheme and no port"}
		}
	}
	addresses := []netip.Addr{p.listen}
	if p.listen.IsUnspecified() {
		addresses = ownAddresses(p.listen.Is4())
		if host, err = os.Hostname(); err != nil || !hostName.MatchString(host) {
			host = "localhost"
		}
	}
	p.dial = addresses[0]
	for _, address := range addresses {
		p.names = append(p.names, address.WithZone("").String())
	}
	for _, name := range append([]string{host, "localhost"}, tlsNames...) {
		if !slices.Contains(p.names, name) {
			p.names = append(p.names, name)
		}
	}
	return p, nil
}

// resolveHost picks one address, so that all ports have the same.
func resolveHost(host string) (netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap(), nil
	}
	if !hostName.MatchString(host) {
		return netip.Addr{}, &ConfigError{fmt.Sprintf("--host %q is not an IP address or a host name", host),
			"give one such as 127.0.0.1, with no scheme, and the port with --port"}
	}
	found, err := net.DefaultResolver.LookupNetIP(context.Background(), "ip", host)
	if err != nil || len(found) == 0 {
		return netip.Addr{}, &ConfigError{fmt.Sprintf("no address was found for --host %s", host), useOwnAddress}
	}
	return found[max(slices.IndexFunc(found, func(a netip.Addr) bool { return a.Unmap().Is4() }), 0)].Unmap(), nil
}

const useOwnAddress = "use 127.0.0.1, another address of this computer, or 0.0.0.0 for all of them"

// ownAddresses lists this computer's addresses, with loopback last.
func ownAddresses(onlyIPv4 bool) (addresses []netip.Addr) {
	interfaces, _ := net.Interfaces() // Loopback works all the same.
	for _, each := range interfaces {
		prefixes, _ := each.Addrs()
		for _, prefix := range prefixes {
			parsed, _ := netip.ParsePrefix(prefix.String())
			if a := parsed.Addr(); each.Flags&net.FlagRunning != 0 && a.IsGlobalUnicast() && (a.Is4() || !onlyIPv4) {
				addresses = append(addresses, a)
			}
		}
	}
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	addresses = append(addresses, netip.MustParseAddr(DefaultHost))
	if !onlyIPv4 {
		addresses = append(addresses, netip.IPv6Loopback())
	}
	return addresses
}

// portFlag is a port, and the flag that asks for it.
type portFlag struct {
	flag   string
	number int
	port   **port
}

// listen opens every port that it can, so that one error names all that are in use.
func (s *Server) listen(c Config) error {
	wanted := []portFlag{
		{"--port", c.Port, &s.serviceBus}, {"--admin-port", c.AdminPort, &s.admin}, {"--storage-port", c.StoragePort, &s.storage},
		{"--control-port", c.ControlPort, &s.control},
	}
	if err := checkPorts(wanted); err != nil {
		return err
	}
	network := "tcp"
	if s.place.listen.Is4() {
		network = "tcp4" // Otherwise 0.0.0.0 would take IPv6 too.
	}
	// Free ports are picked last, so that none is one that another flag asks for.
	slices.SortStableFunc(wanted, func(a, b portFlag) int { return min(b.number, 1) - min(a.number, 1) })
	var failures []error
	for _, w := range wanted {
		listener, err := net.Listen(network, netip.AddrPortFrom(s.place.listen, uint16(w.number)).String())
		if err == nil {
			*w.port = newPort(listener)
			continue
		}
		failure := w.explain(s.place.listen, err)
		if !slices.ContainsFunc(failures, func(earlier error) bool { return earlier.Error() == failure.Error() }) {
			failures = append(failures, failure)
		}
	}
	return errors.Join(failures...)
}

func checkPorts(wanted []portFlag) error {
	for i, w := range wanted {
		if w.number < 0 || w.number > 65535 {
			return &ConfigError{fmt.Sprintf("%s %d is not a port", w.flag, w.number), "use 1 to 65535, or 0 for a free one"}
		}
		for _, earlier := range wanted[:i] {
			if w.number != 0 && w.number == earlier.number {
				return &ConfigError{fmt.Sprintf("%s and %s are both %d", earlier.flag, w.flag, w.number),
					"give each a port of its own, or 0 for a free one"}
			}
		}
	}
	return nil
}

func (w portFlag) explain(host netip.Addr, err error) *ConfigError {
	is := func(unix, windows syscall.Errno) bool {
		return errors.Is(err, unix) || runtime.GOOS == "windows" && errors.Is(err, windows)
	}
	const windowsDenied, windowsInUse, windowsNotAvailable = 10013, 10048, 10049
	change := fmt.Sprintf("choose another with %s N (0 picks a free one)", w.flag)
	switch {
	case is(syscall.EADDRINUSE, windowsInUse):
		problem := fmt.Sprintf("port %d of %s is in use", w.number, host)
		if users := usualUsers[w.number]; users != "" {
			problem += ", perhaps by " + users
		}
		return &ConfigError{problem, "stop that program, or " + change}
	case is(syscall.EACCES, windowsDenied) && w.number > 0 && w.number < 1024:
		return &ConfigError{fmt.Sprintf("port %d is below 1024, and needs an administrator's rights", w.number), change}
	case is(syscall.EACCES, windowsDenied):
		return &ConfigError{fmt.Sprintf("the system does not let this program use port %d", w.number), change}
	case is(syscall.EADDRNOTAVAIL, windowsNotAvailable):
		return &ConfigError{fmt.Sprintf("--host: %s is not an address of this computer", host), useOwnAddress}
	}
	return &ConfigError{err.Error(), "change --host or " + w.flag}
}
