import { CodeWalker, type Usage } from "../managed/code_walker.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { LOADS_SERVICES, SCANS_CLASSES, STARTS_CONTAINER } from "./conventions.ts";

const CONTAINER = new RegExp(
  "^(?:\\w+ApplicationContext|\\w*ApplicationContextRunner|SpringApplication\\w*|runApplication|" +
    "Spring(?:BootTest|JUnit\\w+|Runner|Extension|ClassRule)|ContextConfiguration|ContextHierarchy|" +
    "(?:Web(?:Mvc|Flux)|Data[A-Z]\\w+|Jdbc|Jooq|Json|RestClient|GraphQl|Mybatis|ApplicationModule|Quarkus\\w*|" +
    "Micronaut|Helidon|HiltAndroid)Test|Abstract\\w+SpringContextTests|ApplicationContext|BeanContext|Weld\\w*|" +
    "Enable(?:Auto)?Weld|SeContainerInitializer|Arquillian\\w*|Cucumber\\w*|createEntityManagerFactory|Flyway|Liquibase|" +
    '"cucumber")$',
);
const SCANNER =
  /^(?:Reflections|ClassGraph|ClassFileImporter|AnalyzeClasses|ApplicationModules|Konsist|ClassPathScanning\w+|getTopLevelClasses\w*|getAllClasses|"(?:java\.home|java\.class\.path|-jar)")$/;
const ALL_MEMBERS =
  /^(?:get(?:Declared)?(?:Methods|Fields|Classes)|declaredMethods|(?:declared|member)\w*(?:Functions|Properties))$/;
/** What annotation processors put before a class's name to name the class that they generate from it. */
const GENERATED_PREFIX = /^(?:Dagger|Immutable|AutoValue_)(?=\p{Lu})/u;

/** What Java's and Kotlin's code have in common: the JVM's reflection, and the frameworks that run on it. */
export abstract class JvmWalker extends CodeWalker {
  protected override readonly scanSignal = SCANS_CLASSES;
  /** Inside an annotation, a class literal is handed to a framework, which may call anything in it. */
  protected inAnnotation = false;

  override name(segments: readonly string[], usage: Usage, line: number): void {
    super.name(segments, usage, line);
    const source = segments[0].replace(GENERATED_PREFIX, "");
    if (source === segments[0]) return;
    this.references.uses.add(source);
    for (const fullName of this.imports.named.get(segments[0]) ?? []) {
      this.references.uses.add(this.imports.qualified([...fullName.split(".").slice(0, -1), source], line));
    }
  }

  override applyConventions(): void {
    if (this.hasWord(CONTAINER)) this.references.signals.add(STARTS_CONTAINER);
    if (this.hasWord(SCANNER)) this.references.signals.add(SCANS_CLASSES);
    if (this.hasWord(ALL_MEMBERS)) this.references.members.add("*");
    if (this.words.has("ServiceLoader")) this.references.signals.add(LOADS_SERVICES);
  }

  protected classLiteral(segments: readonly string[], line: number): void {
    this.name(segments, "type", line);
    if (!this.inAnnotation) return;
    for (const chain of this.candidates(segments, "type", line)) this.references.uses.add(`${chain}.*`);
  }

  protected visitAnnotation(walk: () => void): void {
    const outer = this.inAnnotation;
    this.inAnnotation = true;
    walk();
    this.inAnnotation = outer;
  }

  /** Follows a call that takes the name of a class, a member or a resource. */
  protected reflectiveCall(method: string, receiver: SyntaxNode | undefined, args: readonly SyntaxNode[]): void {
    const [first] = args;
    if (!first) return;
    if (method === "loadClass" || (method === "forName" && !receiver?.text.endsWith("Charset"))) {
      this.reflectedType(this.patternOf(first), first.line);
    } else if (/^get(?:Declared)?(?:Method|Field)$/.test(method)) {
      this.reflectedMember(this.patternOf(first));
    } else if (/^(?:find(?:Virtual|Static|Special)|invoke(?:Exact)?(?:Static)?Method)$/.test(method) && args[1]) {
      this.reflectedMember(this.patternOf(args[1]));
    } else if (method === "getBundle") {
      // A bundle has a file, or a class, for each locale.
      const name = this.patternOf(first);
      const path = name.replaceAll(".", "/");
      this.references.paths.add(`${path}.properties`).add(`${path}_*.properties`);
      this.text(`${name}_*`, first.line);
    } else if (/^getResources?(?:AsStream)?$/.test(method)) {
      const path = this.patternOf(first).replace(/^\//, "");
      if (/\p{L}/u.test(path)) this.references.paths.add(path);
    }
  }
}
