// Go's interfaces are implicit, so nothing in a method says that outside code will call it.

/** Methods of the standard library's interfaces, and the hooks of the packages in `KNOWN_PROJECTS`. */
const HOOKS = new Set(
  `String GoString Format Error Unwrap Is As Cause StackTrace Errors Timeout Temporary Equal Compare IsZero
  Read Write Close Seek ReadAt WriteAt ReadFrom WriteTo ReadByte UnreadByte WriteByte ReadRune UnreadRune WriteRune
  WriteString Flush FlushError Sync Reset Len Less Swap Push Pop Scan Value Set Get IsBoolFlag Lock Unlock
  Deadline Done Err AfterFunc GobEncode GobDecode AppendText AppendBinary Token Generate Int63 Uint64 Seed
  ServeHTTP RoundTrip Header WriteHeader Hijack CloseNotify CloseIdleConnections Cookies SetCookies PublicSuffix
  Accept Addr Network LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline CloseRead CloseWrite
  Open Stat Lstat ReadLink ReadDir ReadFile Readdir Glob Sub Name Size Mode ModTime IsDir Sys Type Info
  Enabled Handle WithAttrs WithGroup LogValue Level Sum Sum32 Sum64 BlockSize Clone Signal Visit Import ImportFrom
  Public Sign Encrypt Decrypt Seal NonceSize Overhead XORKeyStream CryptBlocks HashFunc Start Next
  ColorModel Bounds At RGBA RGBA64At SetRGBA64 ColorIndexAt Convert Opaque Quantize Draw Pos End
  Connect Driver OpenConnector Prepare PrepareContext Begin BeginTx Commit Rollback Exec ExecContext Query
  QueryContext NumInput Columns LastInsertId RowsAffected Ping ResetSession IsValid CheckNamedValue ConvertValue
  HasNextResultSet NextResultSet Helper Errorf Fatalf Logf Fail FailNow Cleanup ProtoReflect ProtoMessage Descriptor
  Number Fire Levels With Check Transform Span`.split(/\s+/),
);

/** Whether code outside the repository is known to call methods of this name. */
export function isHook(method: string): boolean {
  return HOOKS.has(method) || /^(Marshal|Unmarshal|ColumnType)/.test(method);
}

/** Packages that call methods by a computed name. */
export const CALLS_ANY_METHOD: ReadonlySet<string> = new Set(["text/template", "html/template", "net/rpc"]);

/** The ways in which `reflect` gets at a method. */
export const REFLECTIVE_MEMBERS: ReadonlySet<string> = new Set(["MethodByName", "NumMethod"]);

/** Dependencies that call no method but a hook. Any other may call every method of the values that it is given. */
const KNOWN_PROJECTS = new RegExp(
  "^(github\\.com/(stretchr/testify|google/(go-cmp|uuid)|pkg/errors|davecgh/go-spew|sirupsen/logrus|rs/zerolog|" +
    "matryer/is|BurntSushi/toml|pelletier/go-toml|(golang|gogo)/protobuf)|golang\\.org/x/(sys|sync|text|exp|term|time)|" +
    "google\\.golang\\.org/protobuf|go\\.uber\\.org/(zap|multierr|atomic|goleak)|gotest\\.tools|" +
    "(gopkg\\.in|sigs\\.k8s\\.io|go\\.yaml\\.in)/yaml)([/.]|$)",
);

export function callsOnlyHooks(modulePath: string): boolean {
  return KNOWN_PROJECTS.test(modulePath);
}

/** Whether an import path starts with a host, as the standard library's never do. */
export function hasHost(importPath: string): boolean {
  return /^[^/.]+\.[^/]+/.test(importPath);
}
