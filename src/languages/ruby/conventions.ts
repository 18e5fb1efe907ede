import { wordSet } from "../../model/collections.ts";

/** What code does that only the project can follow. */
export const Signal = {
  /** It looks up a constant whose name is not known at all. */
  computesConstant: "ruby:computed-constant",
  /** It requires a file whose path is not known at all, or has a loader load every file. */
  loadsAny: "ruby:loads-any",
  requiresBundle: "ruby:bundler-require",
  loadsTasks: "ruby:rake-tasks",
  fillsTemplates: "ruby:templates",
  /** It sends a request to the application, or drives it through a browser. */
  requests: "ruby:requests",
  /** It renders a view whose name is not known. */
  renders: "ruby:renders",
  /** It has an association that may lead to any model. */
  anyModel: "ruby:any-model",
  spawns: "ruby:spawns",
  /** It spells a command that may start Ruby. */
  namesProgram: "ruby:names-program",
} as const;

/** Raised by a computed name of which only the last character is known, such as `"#{key}="`. */
export function anyEndingIn(mark: string): string {
  return `ruby:any${mark}`;
}

export function sharedGroup(name: string): string {
  return `ruby:shared ${name}`;
}

export const SIGNAL_OF_NAME: ReadonlyMap<string, string> = new Map(
  Object.entries({
    [Signal.loadsAny]: "eager_load! eager_load_all",
    [Signal.loadsTasks]: "load_tasks rake_require load_rakefile",
    [Signal.fillsTemplates]: "ERB Erubi Erubis Tilt erb",
    [Signal.requests]: "visit",
    [Signal.spawns]: "system spawn exec popen Open3 PTY Aruba",
    [Signal.namesProgram]: "RbConfig ruby",
  }).flatMap(([signal, names]) => names.split(" ").map((name) => [name, signal] as const)),
);

export const PROGRAM = /^(?:.*[\s/])?(?:ruby|rake|rails|bundle)(?:\s|$)|(?:^|[\s/])(?<!usr\/|^\/)(?:bin|exe)\/[\w*]/;
export const LOAD_PATH = /^\$(?::|LOAD_PATH)$/;
export const REQUESTS = wordSet("get post put patch delete head options process");
export const SENDS = wordSet("send __send__ public_send method public_method instance_method try try!");
export const LOOKS_UP_CONSTANT = wordSet("const_get const_defined?");
export const CONSTANTIZES = wordSet("constantize safe_constantize");
export const ASSOCIATIONS = wordSet(
  "has_many has_one belongs_to has_and_belongs_to_many embeds_many embeds_one embedded_in composed_of helper",
);
export const EXAMPLES = wordSet("it specify example scenario test should");
export const GROUPS = wordSet("describe context feature example_group");
export const DEFINES_SHARED = wordSet("shared_examples shared_examples_for shared_context");
export const USES_SHARED = wordSet("it_behaves_like it_should_behave_like include_examples include_context");
export const MIXES_IN = wordSet("include extend prepend");
export const VISIBILITIES = wordSet(
  "private protected public module_function private_class_method public_class_method",
);
/** Their symbols define methods, and call none. */
export const DEFINES_NAMES = wordSet("attr attr_reader attr_writer attr_accessor private_constant let let! subject");

/** Methods that Ruby and its libraries call on any object, as they do operators. */
export const CALLED_BY_RUBY = new RegExp(
  "^(?:[^\\p{L}_].*|initialize\\w*|to_\\w+|as_json|inspect|pretty_print|hash|eql\\?|equal\\?|each|call|coerce|succ|update|" +
    "method_missing|const_missing|respond_to\\w*\\?|deconstruct\\w*|marshal_\\w+|_?dump|_?load|encode_with|init_with|" +
    "(?:detailed_|full_)?message|exception|backtrace|new|allocate|inherited|included|extended|prepended|" +
    "(?:append|prepend)_features|extend_object|(?:singleton_)?method_added|const_added|" +
    "write|read|close|flush|puts|print|rewind|gets|matches\\?|does_not_match\\?|failure_message\\w*|description)$",
  "u",
);

/** Bases that call only what `CALLED_BY_RUBY` lists. */
export const STANDARD_BASE =
  /^(?:::)?(?:(?:(?:Standard|Runtime|Argument|Type|Key)Error|Exception|Object|BasicObject|Comparable|Enumerable|(?:Single)?Forwardable|Singleton|ActiveSupport::Concern|T::Sig)$|Struct\.new|Data\.define)/;

/** Calls in a class body that affect the class alone. Any other may hand the class to the rest of the program. */
export const DECLARATIVE = new RegExp(
  `^(?:${
    [
      "[cm]?attr\\w*|class_attribute|include|extend|prepend|alias_\\w+|private\\w*|protected|public\\w*|module_function",
      "define_(?:singleton_)?method|(?:undef|remove)_method|def_\\w*delegators?|delegate\\w*|memoize|sig|freeze|refine",
      "has_\\w+|belongs_to|embed\\w+|validates?\\w*|(?:default_)?scope|enum|serialize|store\\w*|normalizes|encrypts",
      "accepts_nested_attributes_for|(?:skip_|prepend_)?(?:before|after|around)_\\w+|rescue_from|layout|helper\\w*",
      "included|class_methods|queue_as|retry_on|discard_on|default|table_name=|abstract_class=|primary_abstract_class",
    ].join("|")
  })$`,
);

/** Calls in a constant's value that only build data. */
export const BUILDS_DATA = wordSet(
  `freeze new define to_set to_h to_a to_s to_sym to_i to_f map keys values merge invert
  join split flatten uniq sort union escape lambda proc dup chomp strip squish compare_by_identity expand_path dirname
  second seconds minute minutes hour hours day days week weeks month months year years kilobytes megabytes`,
);

/** Ruby's own classes, whose instances exist without any code naming them. */
export const CORE_CLASSES = wordSet(`Object BasicObject Kernel Module Class String Symbol Integer Float Numeric Rational
  Complex BigDecimal Array Hash Set Range Regexp MatchData Proc Method NilClass TrueClass FalseClass Time Date DateTime
  File Dir IO StringIO Pathname Struct Data Exception StandardError Enumerable Enumerator Comparable Thread Mutex`);

/** Libraries that come with Ruby or with Rails, in lower case and without separators. */
export const KNOWN_LIBRARIES = wordSet(
  `json yaml psych csv erb uri net set time date logger open3 openssl optparse ostruct
  pathname securerandom socket stringio tempfile timeout tmpdir fileutils forwardable singleton digest base64 benchmark
  bigdecimal cgi zlib rake minitest rspec rack rails activerecord activemodel activesupport activejob activestorage
  actioncontroller actiondispatch actionview actionmailer actioncable actiontext arel`,
);
