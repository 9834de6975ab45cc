package names

// A method of an interface, or a function in a variable, with such a word in its name works on...
var (
	// the network
	GoReachesOutside = goWords("dial listen accept connect trip handshake hijack")
	// a stream, a file system or a database
	GoStreams = goWords(`read write reader writer seek flush close open create query exec do send recv receive sync stat begin commit
		remove rename mkdir temp lock ping`)
)

// GoStreamPackages are the standard packages, each with those below it, that fail only with the streams that they are given.
var GoStreamPackages = []string{"archive", "bufio", "bytes", "compress", "encoding", "fmt", "hash", "image", "mime", "strings", "text"}

// The standard functions, by "path.Function" or "path.Type.Method", that...
var (
	// never fail
	GoNeverFailing = []string{"crypto/rand.Read", "math/rand.Read", "bytes.Buffer.WriteString", "bytes.Buffer.WriteByte", "bytes.Buffer.WriteRune"}
	// fail only if the writer that they are given does
	GoPlainWrites = []string{"fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString"}
	// fail only on a bad argument
	GoValidating = []string{
		"compress/flate.NewWriter", "compress/gzip.NewWriterLevel", "compress/zlib.NewWriterLevel", "crypto/tls.X509KeyPair",
		"database/sql.Open", "encoding/base64.Encoding.DecodeString", "encoding/hex.DecodeString", "encoding/json.Marshal",
		"encoding/json.MarshalIndent", "encoding/json.Unmarshal", "fmt.Errorf", "fmt.Sscanf", "html/template.Template.Parse",
		"net.ParseCIDR", "net.ParseMAC", "net.SplitHostPort", "net/http.NewRequest", "net/http.NewRequestWithContext",
		"path/filepath.Match", "path/filepath.Rel", "text/template.Template.Parse", "time.Parse", "time.ParseDuration",
	}
)

// GoValidatingPackages are the standard packages all of whose functions fail only on a bad argument.
var GoValidatingPackages = []string{"crypto/aes", "crypto/cipher", "errors", "net/netip", "net/url", "path", "regexp", "strconv"}

// GoMemoryWriters are the standard types whose Write never fails.
var GoMemoryWriters = []string{"bytes.Buffer", "strings.Builder", "hash.Hash", "hash.Hash32", "hash.Hash64"}
