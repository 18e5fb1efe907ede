/** What code does that only the project can follow. */
export const Signal = {
  /** It builds a class whose name is not known at all. */
  computesClass: "php:computed-class",
  /** It gets text from outside the code, or makes a name from other text. */
  findsNames: "php:finds-names",
  /** It includes a file whose path is not known at all. */
  includesAny: "php:computed-include",
  /** It reads a constant whose name is not known. */
  computesConstant: "php:computed-constant",
  spawns: "php:spawns",
  /** It spells a command that may start PHP. */
  namesProgram: "php:names-program",
  /** It starts a framework, which finds the application's code by its own rules. */
  boots: "php:boots",
} as const;

const FUNCTION_SIGNALS: readonly (readonly [RegExp, string])[] = [
  [/^(?:exec|shell_exec|system|passthru|proc_open|popen|pcntl_exec)$/, Signal.spawns],
  [/^(?:unserialize|eval)$/, Signal.computesClass],
  [
    /^(?:file|file_get_contents|parse_ini_\w+|yaml_parse\w*|simplexml_load_\w+|getenv|glob|scandir|readdir|get_declared_classes|ucfirst|ucwords)$/,
    Signal.findsNames,
  ],
];

const CLASS_SIGNALS: readonly (readonly [RegExp, string])[] = [
  [/^Symfony\\Component\\Process\\/, Signal.spawns],
  [/PhpExecutableFinder$|\\PhpProcess$/, Signal.namesProgram],
  [
    /^(?:Recursive)?DirectoryIterator$|^(?:Filesystem|Glob)Iterator$|\\(?:Finder|Yaml|Neon|Inflector)$/,
    Signal.findsNames,
  ],
  [
    new RegExp(
      `^(?:${
        [
          "Illuminate/Foundation/(?:Testing/TestCase|Application)",
          "Laravel/(?:Dusk|BrowserKitTesting|Lumen/Testing)/TestCase",
          "Orchestra/Testbench/.*TestCase",
          "Symfony/Bundle/FrameworkBundle/Test/\\w+TestCase",
          "Symfony/Component/(?:HttpKernel/Kernel|Panther/\\w+TestCase|DependencyInjection/Loader/\\w+FileLoader)",
          "(?:ApiPlatform|Liip)/.*TestCase",
          "Cake/TestSuite/.*",
          "CodeIgniter/Test/.*",
          "Laminas/Test/.*",
          "Drupal/(?:KernelTests|Tests|FunctionalJavascriptTests)/\\w+TestBase",
          "yii/(?:web|console)/Application",
          "WP_\\w*Test[Cc]ase",
        ].join("|").replaceAll("/", "\\\\")
      })$`,
    ),
    Signal.boots,
  ],
];

/** The signal that using a function or class of this full name raises. */
export function signalOf(kind: string, name: string): string | undefined {
  return (kind === "class" ? CLASS_SIGNALS : FUNCTION_SIGNALS).find(([pattern]) => pattern.test(name))?.[1];
}

export const PROGRAM = /(?:^|[\s/])(?:php\d?(?:\s|$)|artisan\b|composer\b)|(?:^|[\s/])(?<!usr\/|^\/)bin\/[\w*]/;

/** Bases that call none of their subclasses' methods but the `CALLED_BY_PHP`. */
export const STANDARD_BASE =
  /^(?:\w*(?:Exception|Error)|Throwable|Stringable|Countable|Traversable|Iterator(?:Aggregate)?|ArrayAccess|JsonSerializable|stdClass)$/;

export const CALLED_BY_PHP =
  /^(?:__\w+|count|getIterator|current|key|next|rewind|valid|offset(?:Get|Set|Exists|Unset)|jsonSerialize)$/i;

/** Methods whose parameters a container fills by their types. */
export const INJECTED = /^(?:__construct|__invoke|handle|boot|inject\w*|set[A-Z]\w*)$/;

/** The functions and methods that take a method's name, and its position among their arguments. */
export const METHOD_ARGUMENT: ReadonlyMap<string, number> = new Map([["getMethod", 0], ["ReflectionMethod", 1]]);

export const LISTS_METHODS = /^(?:getMethods|get_class_methods)$/;

export const TAKES_PATH =
  /^(?:file|file_get_contents|file_exists|fopen|is_file|is_dir|glob|scandir|opendir|readfile|realpath|\w*(?:Directory|Filesystem)Iterator)$/;
