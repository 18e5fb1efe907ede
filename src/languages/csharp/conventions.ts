// What .NET and its common frameworks do without being told.

/** Raised by code that may find and run any type in the assemblies that its test has loaded. */
export const SCANS_TYPES = "csharp:scan";

/** Starts the name under which a namespace offers an extension method, so that it is never taken for a type. */
export const EXTENSION = "this ";

/** Members that the compiler or a host finds by their name, with no interface. */
export const CALLED_BY_CONVENTION =
  /^(?:Main|Dispose(?:Async)?|Get(?:Async)?Enumerator|MoveNext(?:Async)?|Deconstruct|GetAwaiter|GetResult|Add|Slice|PrintMembers|GetPinnableReference|(?:Try)?Parse|BindAsync|Invoke(?:Async)?|Configure\w*|Create(?:Web)?HostBuilder|ShouldSerialize\w+)$/;

/** xUnit's, NUnit's and MSTest's, and those that are derived from them. */
export const TEST_ATTRIBUTE = /^(?:\w*(?:Fact|Theory|Test|TestMethod)|TestCase(?:Source)?|Property|Scenario)$/;

/** These run before every test of their assembly or namespace, whichever tests are picked. */
export const GLOBAL_ATTRIBUTE =
  /^(?:SetUpFixture|Assembly(?:Initialize|Cleanup)|GlobalTest(?:Initialize|Cleanup)|ModuleInitializer)$/;

/** The methods through which the standard library calls a type that has this base. A keyword, like `byte`, is "". */
export const STANDARD_BASES: ReadonlyMap<string, string> = new Map(Object.entries({
  "": "",
  IDisposable: "Dispose",
  IAsyncDisposable: "DisposeAsync",
  IEquatable: "Equals",
  IComparable: "CompareTo",
  ICloneable: "Clone",
  IFormattable: "ToString",
  IEnumerable: "GetEnumerator",
}));
