// Go's interfaces are implicit, so nothing in a method says that outside code will call it.

/** Methods that outside code calls on values handed to almost any package: to print, wrap, stream or encode them. */
const HOOKS = new Set(
  `String GoString Format Error Unwrap Is As Cause StackTrace Errors Timeout Temporary
  Read Write Close Seek ReadAt WriteAt ReadFrom WriteTo ReadByte UnreadByte WriteByte ReadRune UnreadRune WriteRune
  WriteString Flush Sync Lock Unlock Deadline Done Err AfterFunc AppendText AppendBinary ServeHTTP RoundTrip
  ProtoReflect ProtoMessage`.split(/\s+/),
);

export function isHook(method: string): boolean {
  return HOOKS.has(method) || /^(Marshal|Unmarshal)/.test(method);
}

const FILES = "Open Stat Lstat ReadLink ReadDir ReadFile Readdir Glob Sub Name Size Mode ModTime IsDir Sys Type Info";
const CONNECTIONS = "Accept Addr Network LocalAddr RemoteAddr Set* CloseRead CloseWrite SyscallConn Dial*";
const KEYS = "Public Sign* Decrypt HashFunc Equal Sum* Reset Size BlockSize";

/** The methods that standard packages call beyond the hooks, by the first word of their paths. */
export const STANDARD_CALLS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    archive: `${FILES} Uname Gname`,
    compress: "Reset",
    container: "Len Less Swap Push Pop",
    context: "Value",
    crypto: `${KEYS} ${CONNECTIONS} Clone Encrypt Seal Open NonceSize Overhead XORKeyStream CryptBlocks Get Put`,
    database: `Scan Value Open* Connect Driver Prepare* Begin* Commit Rollback Exec* Query* NumInput Column* Next*
      HasNextResultSet LastInsertId RowsAffected Ping ResetSession IsValid CheckNamedValue ConvertValue`,
    encoding: "IsZero GobEncode GobDecode Token Uint* PutUint* AppendUint*",
    flag: "Set Get IsBoolFlag",
    fmt: "Scan",
    go: "Visit Import* Pos End Alignof Offsetsof Sizeof Underlying",
    hash: `${KEYS} Clone`,
    image: "ColorModel Bounds At Set* RGBA* ColorIndexAt Convert Opaque Quantize Draw Get Put",
    io: FILES,
    log: "Enabled Handle WithAttrs WithGroup LogValue Level",
    math: "Int63 Uint64 Seed",
    net: `${FILES} ${CONNECTIONS} ${KEYS} Header WriteHeader Hijack Push FlushError CloseNotify CloseIdleConnections
      EnableFullDuplex Cookies PublicSuffix Get Put Start Next Value`,
    os: `${FILES} Signal`,
    sort: "Len Less Swap",
    testing: `${FILES} Generate`,
  }).map(([family, methods]) => [family, methods.split(/\s+/)]),
);

/** The same for the dependencies in `KNOWN_PROJECTS`, taken together. */
export const KNOWN_PROJECTS_CALL: readonly string[] =
  `Equal Compare IsZero Len Helper Name Errorf Fatalf Log* Fail* Cleanup Reset Size Descriptor Number Type Validate
  Merge XXX_* Fire Levels Enabled With Check Run Transform Span Value`.split(/\s+/);

/** Packages that call methods by a computed name. */
export const CALLS_ANY_METHOD: ReadonlySet<string> = new Set(["text/template", "html/template", "net/rpc"]);

/** The ways in which `reflect` gets at a method. */
export const REFLECTIVE_MEMBERS: ReadonlySet<string> = new Set(["MethodByName", "NumMethod"]);

/** Dependencies that call only methods that we list. Any other may call every method of the values that it is given. */
const KNOWN_PROJECTS = new RegExp(
  "^(github\\.com/(stretchr/testify|google/(go-cmp|uuid)|pkg/errors|davecgh/go-spew|sirupsen/logrus|rs/zerolog|" +
    "matryer/is|BurntSushi/toml|pelletier/go-toml|(golang|gogo)/protobuf)|golang\\.org/x/(sys|sync|text|exp|term|time)|" +
    "google\\.golang\\.org/protobuf|go\\.uber\\.org/(zap|multierr|atomic|goleak)|gotest\\.tools|" +
    "(gopkg\\.in|sigs\\.k8s\\.io|go\\.yaml\\.in)/yaml)([/.]|$)",
);

export function isKnownProject(modulePath: string): boolean {
  return KNOWN_PROJECTS.test(modulePath);
}

/** Whether an import path starts with a host, as the standard library's never do. */
export function hasHost(importPath: string): boolean {
  return /^[^/.]+\.[^/]+/.test(importPath);
}

/** The family in `STANDARD_CALLS` that a use of `name` from a standard package may set going, if any. */
export function standardFamily(importPath: string, name: string): string | undefined {
  // Nearly all code uses these, and little or none of them takes an interface whose methods are not hooks.
  if (importPath === "testing" || importPath === "math" || importPath === "io") return undefined;
  if (importPath === "os" && !/FS|Signal|SameFile/.test(name)) return undefined;
  if (importPath === "fmt") return /scan/i.test(name) ? "fmt" : undefined;
  const family = importPath.split("/")[0];
  return STANDARD_CALLS.has(family) ? family : undefined;
}
