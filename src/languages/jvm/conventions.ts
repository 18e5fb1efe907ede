// What the JVM and its common frameworks do without being told, for Java and Kotlin alike.
import type { FactRules } from "../managed/build_facts.ts";
import { INERT_ANNOTATION, qualify, simpleName } from "../managed/declaration.ts";
import type { FileImports } from "../managed/file_imports.ts";
import type { RoughSyntax } from "../managed/rough_facts.ts";

/** Raised by code that starts a container, which builds the annotated classes on its class path. */
export const STARTS_CONTAINER = "jvm:container";
/** Raised by code that may load or run any class on its class path. */
export const SCANS_CLASSES = "jvm:scan";
/** Raised by code that uses `ServiceLoader`. */
export const LOADS_SERVICES = "jvm:services";

/** Members that the runtime, or a converter from text, calls by convention. */
export const CALLED_BY_CONVENTION =
  /^(?:toString|equals|hashCode|clone|finalize|(?:read|write)(?:Object\w*|Resolve|Replace)|serial\w+|valueOf|fromString)$/;

const TEST_ANNOTATION = /^(?:\w*Test|Test(?:Factory|Template)|Theory|Property|Example)$/;
/** Classes that have tests without having test methods. */
const SUITE_ANNOTATION = /^(?:Test|Suite|SuiteClasses|RunWith|Cucumber|AnalyzeClasses)$/;
/** An annotation processor registers these classes as providers, so they are in no services file. */
const PROVIDER_ANNOTATION = /^(?:AutoService|MetaInfServices|ServiceProvider)$/;
/** They change what is compiled, and no scan looks for them. */
const COMPILER_ANNOTATION =
  /^(?:Data|Value|Getter|Setter|(?:Super)?Builder|\w+ArgsConstructor|ToString|EqualsAndHashCode|Slf4j|Log(?:4j2?)?|UtilityClass|Json(?!Component|Mixin)\w+|Retention|Target|Documented|Inherited|Parcelize|Gwt\w+|API|NullMarked)$/;
/** On a member, these make a scan take up a class that has no annotation of its own. */
const SCANNED_MEMBER =
  /^(?:Given|When|Then|And|But|Before|After|Produces|Scheduled|Inject|Incoming|GET|POST|PUT|DELETE|PATCH)$/;

/** A JUnit 3 test has no annotation: it is a `test...` method of a `TestCase`. */
export function isTestMethod(name: string, annotations: readonly string[], bases: readonly string[]): boolean {
  return annotations.some((annotation) => TEST_ANNOTATION.test(annotation) && !/^(?:Before|After)/.test(annotation)) ||
    (name.startsWith("test") && bases.some((base) => /(?:^|\.)TestCase$/.test(base)));
}

export function isSuite(annotations: readonly string[]): boolean {
  return annotations.some((annotation) => SUITE_ANNOTATION.test(annotation));
}

export function withoutInert(annotations: readonly string[]): string[] {
  return annotations.filter((annotation) => !INERT_ANNOTATION.test(annotation));
}

/** The methods through which the standard library calls a class that has this base. */
const STANDARD_BASES = new Map(Object.entries({
  "java.lang.Object": "",
  "java.lang.Cloneable": "",
  "java.io.Serializable": "",
  "java.lang.Runnable": "run",
  "java.lang.Comparable": "compareTo",
  "java.lang.AutoCloseable": "close",
  "java.io.Closeable": "close",
  "java.io.Flushable": "flush",
  "java.lang.Appendable": "append",
  "java.lang.CharSequence": "length charAt subSequence chars codePoints isEmpty getChars",
  "java.lang.Iterable": "iterator forEach spliterator",
  "java.util.Iterator": "hasNext next remove forEachRemaining",
  "java.util.concurrent.Callable": "call",
  "java.util.function.Supplier": "get",
  "java.util.function.Consumer": "accept andThen",
  "java.util.function.Predicate": "test and or negate",
  "java.util.function.Function": "apply andThen compose",
  "java.util.function.UnaryOperator": "apply andThen compose",
  "java.util.function.BiFunction": "apply andThen",
}));

/** For `splitBases`. A bare name that is not imported is taken to be in `java.lang`. */
export function standardMethods(base: string, imports: FileImports): string | undefined {
  return STANDARD_BASES.get(imports.named.get(base)?.[0] ?? (base.includes(".") ? base : `java.lang.${base}`));
}

export const JVM_RULES: FactRules = {
  testId: (_, types, method) => `${types.join("$")}#${method}`,
  // An exhaustive `when` stops compiling when a sealed type gains a subtype, and serialisers build any of them.
  signalsOf({ name, bases = [], annotations, hasFixedSubtypes }, namespace) {
    const subtypesOf = (base: string) => `jvm:subtypes ${qualify(namespace, simpleName(base))}`;
    const isProvider = annotations.some((annotation) => PROVIDER_ANNOTATION.test(annotation));
    return {
      raises: hasFixedSubtypes ? [subtypesOf(name)] : [],
      provides: [...bases.map(subtypesOf), ...isProvider ? [LOADS_SERVICES] : []],
    };
  },
  // Any annotation may be a stereotype of the project's own, and Spring Data finds repositories by their base.
  isScanned: ({ label, annotations, bases = [], members = [] }) =>
    label !== "annotation" && (annotations.some((annotation) => !COMPILER_ANNOTATION.test(annotation)) ||
      bases.some((base) => base.endsWith("Repository")) ||
      members.some((member) => member.annotations.some((annotation) => SCANNED_MEMBER.test(annotation)))),
};

export const ROUGH_SYNTAX: RoughSyntax = {
  namespace: /^package[ \t]+([\p{L}\p{N}_.]+)/gmu,
  imports: /^import[ \t]+(?:static[ \t]+)?(?<name>[\p{L}\p{N}_.]*[\p{L}\p{N}_])(?:[ \t]+as[ \t]+(?<alias>\w+))?/gmu,
  functions: /\b(?:fun|va[lr])[ \t]+(?:<[^(\n]{1,200}> )?(?:[^(=\n]{1,200}\.)?([\p{L}_][\p{L}\p{N}_]*)/gu,
  test: /@(?:\w+\.)*\w*Test(?:Factory|Template)?\b/g,
};
