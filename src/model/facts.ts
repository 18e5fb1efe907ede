/**
 * What an extractor learns from one blob. Facts are plain JSON and a pure function of content and dialect: they never
 * depend on the file's path, so they are cached by blob id. Empty lists and false flags are left out.
 */
export interface Facts {
  /** `units[0]` has the kind `module`: the code that runs as the file loads. */
  units: Unit[];
  imports: Import[];
  /**
   * What other files can see, as `[exported name, chain in this file]`. When absent they see every top-level unit and
   * every binding that is not `private`. The exported name `*` answers for any name that is not listed, and for the
   * module used as a value (`module.exports = make()`).
   */
  exports?: [name: string, chain: Chain][];
  /** The only names that a star import takes from this file (`__all__`). When absent it takes all. */
  starNames?: string[];
  /** Names that must exist for the file to load, though loading neither runs nor reads them: a parameter's default. */
  evaluates?: Chain[];
  /**
   * A few short labels that a project needs from every file without decoding its facts: its package, that it holds
   * tests, its `mod` items. Their meaning is the language's own.
   */
  declares?: string[];
  /** The parser met a syntax error. Any edit to such a file changes all of it. */
  broken?: true;
  /** A name that goes missing is a compile error, which `signature` covers, and not a failure to load. */
  compiled?: true;
  /**
   * Its code is only in the programs that load it, and each test loads all that it is linked with. So what it adds to
   * other files' types neither runs nor is compiled for any other test.
   */
  linked?: true;
  /** It was not parsed. Its one unit answers for every name. */
  opaque?: true;
}

/**
 * Names joined by dots, whatever the language's own separator, starting from a name in the file's scope: a top-level
 * unit, an import's binding, or a name that a star import supplies. Locals and parameters start no chain.
 *
 * The linker walks modules and classes as far as it can, and the rest count as `members`. A segment that ends in `()`
 * is called, so `Cart().total` is a member of a fresh `Cart`. One segment may hold one `*` for a computed part.
 */
export type Chain = string;

/** A hash of syntax, from `model/hash.ts`. */
export type Hash = number;

export type UnitKind = "module" | "function" | "method" | "class" | "variable" | "type" | "test";

/** The smallest thing that can change. Functions and classes inside a function are part of that function. */
export interface Unit extends References {
  /** Its own name, with no dot unless it is a `test`. Units of one name and holder (overloads) count as one. */
  name: string;
  kind: UnitKind;
  /** The language's own word, where the tools should show that instead of `kind`: `struct`, `trait`, `constructor`. */
  label?: string;
  /** The index of the class (or object) that holds this member. It comes earlier in `units`. */
  parent?: number;
  /**
   * For a member declared apart from its type (a Go method, an `impl` block, an extension): that type. If it does not
   * resolve to a class in the repository, it is always alive.
   */
  owner?: Chain;
  /** First and last line, from 1, with decorators and annotations. */
  line: number;
  endLine: number;
  /** The first line that runs when it is called, where its header runs at load time: a hit above it is no call. */
  bodyLine?: number;
  /**
   * Everything that decides its behaviour, without comments and layout. For a class: its header and the order of its
   * fields, but not its members' bodies. For the module: its load-time statements and calls in order, without its
   * imports; 0 when there are none.
   */
  hash: Hash;
  /**
   * What others compile against. When it changes or goes, every type-checking test that compiles against the file is
   * selected, so it is only set where tests may be compiled or checked.
   */
  signature?: Hash;
  /** It is a test, and this is its id within the file, as the runner spells it: `TestCart::test_total`. */
  test?: string;
  /** Other files cannot name it. Only read when the file has no `exports`. */
  private?: true;

  /** A class's bases, interfaces and mixins. Leave out outside ones that never call their subclasses' members. */
  bases?: Chain[];
  /** Its subclasses, and itself, are alive wherever they are loaded: a metaclass or a hook gets hold of them. */
  hooked?: true;
  /** Calling it or a subclass may give an object of another class, so a fresh instance's class is not certain. */
  substitutes?: true;
  /** A member that runs without being named whenever its class is alive: a constructor, an operator, a protocol. */
  implicit?: true;
  /** A member that runs as each subclass is defined. */
  whenExtended?: true;
  /** A member that runs, or gives its value, when it is merely read: a property or a field. */
  accessor?: true;
  /** A member that no outside base class can call: it is private, static, or overrides nothing. */
  sealed?: true;

  /** It is used by whoever loads the file: an automatic fixture, a plug-in's hook. */
  onLoad?: true;
  /** It is used by tests that raise one of these signals and also load the file: a fixture, a route. */
  listens?: string[];
  /** If nothing in the repository raises the first of its `listens`, outside code does, and it is as `onLoad`. */
  unlessAsked?: true;
  /** Not even a use of the whole file leads to it: only its signals, or its file being the test. */
  hidden?: true;
  /** It is used by tests that raise one of these signals, loaded or not: a scanned component, a linker symbol. */
  provides?: string[];

  /**
   * What runs when it is called, built or looked into, where that is less than all of it: a factory without the
   * closures that it returns, a constructor without the methods, nothing for a plain table. See `calls`.
   */
  eager?: References & { hash: Hash };

  /** For the module: its load-time code piece by piece, where some pieces may turn out to do nothing. */
  steps?: LoadStep[];
  /** Present if calling it changes nothing outside itself, provided that the same holds for all that it calls. */
  containment?: Containment;

  /** By parameter position, where a function or constructor puts what it is given. `null` or absent: it may run it. */
  keeps?: (Destination[] | null)[];
  /** The same for the first parameter of the function that it returns, as a decorator factory does. */
  resultKeeps?: Destination[];
}

export interface LoadStep {
  hash: Hash;
  /** Present if the step only calls these, to define a name. */
  calls?: Chain[];
  /** What it passes to them is the thing being defined, which they are free to alter. */
  decorates?: true;
}

export interface Containment {
  calls?: Chain[];
  raises?: true;
  altersArgument?: true;
}

/** In `members`: a computed name that is read and not called, which can only mean an `accessor`. */
export const ANY_ACCESSOR = "?";

/** What a unit's code refers to. */
export interface References {
  /** Names that it calls, reads or passes on. A class so used is alive; a module so used is used whole. */
  uses?: Chain[];
  /**
   * Names that it depends on without running, building or reading what they hold: a class in a type test or a
   * signature, a registry that it only writes to.
   */
  mentions?: Chain[];
  /**
   * Names that it calls, builds or looks into without using the result. Only their `eager` part is reached, and a class
   * is not made alive. Unless the chain ends at units that all have one, this is the same as `uses`.
   */
  calls?: Chain[];
  /** Members used on a receiver of unknown class. `visit_*` and `*_sql` are computed names, and `*` is any member. */
  members?: string[];
  /**
   * Members used on `self`, `this` or `super` by a member with a `parent`; `*` is any of them. Where a class can gain
   * members in other files, use `members` instead.
   */
  own?: string[];
  /** Classes whose subclasses it lists; `*` for a class that is not known. */
  subclassesOf?: Chain[];
  /** Indexes of the imports that it carries out. The module's are the eager ones, in order. */
  loads?: number[];
  /**
   * Strings that may name a file or folder anywhere in the repository: `sql/open.sql`, `fixtures`, `*.golden`. A `*`
   * stands for a computed part. Bare words belong here only when they are used as paths.
   */
  paths?: string[];
  /** Paths known to start at this file's folder: `data/zones.csv`, `../templates/*`. */
  nearbyPaths?: string[];
  /** Signals that it raises, for the units that have them in `listens` or `provides`, and for a project's edges. */
  signals?: string[];
  /** Values that it hands over without running them itself. Only load-time code needs this; the rest just `uses`. */
  handoffs?: Handoff[];
}

/** `value` is used by the tests that reach both the handing unit and the place where it ends up. */
export interface Handoff {
  value: Chain;
  to: Destination;
}

/** Where a value is put. Returning it, or a closure over it, is no destination: the caller's own `uses` cover that. */
export type Destination =
  /**
   * In a file-scope container. Tests that use, not merely mention, the container can run it. With `byName` it is a
   * stand-in that is filed under its own name, so a lookup (`__getitem__`) finds it only for those who spell that name.
   */
  | { variable: Chain; byName?: true }
  /** In an attribute of some object. Tests that use a member of that name can run it. */
  | { member: string }
  /** Given to a function or class, whose `keeps` decide. Outside the repository, it may be run at once. */
  | { callee: Chain; position: number }
  /** Given to what a call of this function or class returns, as by `@route("/")`. */
  | { resultOf: Chain }
  /** Given to this function, which counts only if it is outside the repository. Then it may be run at once. */
  | { library: Chain };

/** One request for other files. The language's resolver alone reads the specifier. */
export interface Import {
  specifier: string;
  line: number;
  /** The names that it puts in the file's scope, as `[local name, chain in the module]`; `""` is the module itself. */
  bindings?: [local: string, imported: Chain][];
  /** All the module's names come into this file's scope (`open`), go to its importers (`export`), or `both`. */
  star?: "open" | "export" | "both";
  /** Its bindings are not visible to other files. Only read when the file has no `exports`. */
  private?: true;
  /** A call of a name that it binds to a module means something else of that name, since no module can be called. */
  uncallable?: true;
  /** Loading the file fails if a bound name is missing from the module. */
  strict?: true;
  /** Whoever carries it out may use anything in the module: a computed import, a script, a dotted name in a string. */
  whole?: true;
  /** For the tools' counts: the specifier came from a `variable`, or the import is in a string of code, as for `eval`. */
  form?: "variable" | "eval";
}
