import { nameOf } from "../../model/paths.ts";
import type { Anchor, ProjectEdge } from "../language.ts";
import type { Module, ModuleGraph } from "../managed/module_graph.ts";
import type { Namespaces } from "../managed/namespaces.ts";
import { STARTS_CONTAINER } from "./conventions.ts";
import { placementOf } from "./layout.ts";

const CONTAINER_DEPENDENCY = /spring|quarkus|micronaut|helidon/i;
/** What a container reads as it starts, or to serve a request. */
const FOR_CONTAINER =
  /^(?:config\/)?(?:application|bootstrap|messages|schema|data|import|banner)(?:[-_][^/]*)?\.\w+$|^(?:templates|static|public|db|graphql|WEB-INF)\/|^META-INF\/(?:spring\/|(?:persistence|beans)\.xml)/;
/** What libraries look for on the class path of their own accord. */
const FOR_LIBRARIES =
  /^(?:META-INF|mockito-extensions)\/|^(?:logback|log4j2?|simplelogger|logging|tinylog|junit-platform|archunit|cucumber|kotest|hibernate|ValidationMessages|jndi|testcontainers|robolectric|reference|application)(?:[-_.][^/]*)?\.\w+$/;

/** Whether a resource is of a kind that configures classes by their names. */
export function mayNameClasses(path: string): boolean {
  return /\/META-INF\/services\/|\.(?:properties|factories|imports|handlers|conf|xml|ya?ml)$/.test(path);
}

/** Who reads a resource without naming it, besides the tests that hold its name in a string. */
export class Resources {
  readonly #hasContainer: boolean;

  constructor(readonly modules: ModuleGraph<Module>, readonly namespaces: Namespaces, buildTexts: Iterable<string>) {
    this.#hasContainer = [...buildTexts].some((text) => CONTAINER_DEPENDENCY.test(text));
  }

  /** `undefined` if no convention covers it. */
  readersOf(path: string): Anchor[] | undefined {
    const folder = this.modules.holding(path)?.folder ?? "";
    const inside = placementOf(path)?.inside ?? "";
    if (inside.startsWith("META-INF/services/")) {
      const services = this.namespaces.typesNamed(nameOf(path).replace(/\$.*/, ""));
      if (services.length > 0) return services.map(({ path }) => ({ load: path }));
    }
    // Typesafe Config reads `application.conf` with no container.
    if (this.#hasContainer && FOR_CONTAINER.test(inside) && !inside.endsWith(".conf")) {
      return [this.modules.scannedBy(STARTS_CONTAINER, folder)];
    }
    return FOR_LIBRARIES.test(inside) ? [this.modules.onClassPath(folder)] : undefined;
  }

  /** Whoever reads a resource may build and run the classes that it names. */
  edges(path: string, text: string): ProjectEdge[] {
    const names = new Set(text.match(/(?<![\w.])[a-z]\w*(?:\.\w+)+/g));
    // A provider may be in the default package.
    if (path.includes("/META-INF/services/")) {
      for (const name of text.match(/^\w+$/gm) ?? []) names.add(name);
    }
    const types = new Set([...names].flatMap((name) => this.namespaces.typesNamed(name)));
    if (types.size === 0) return [];
    const folder = this.modules.holding(path)?.folder ?? "";
    const read: Anchor = { signal: `jvm:resource ${path}` };
    const readers = this.readersOf(path) ?? [this.modules.scannedBy(STARTS_CONTAINER, folder)];
    return [
      ...[{ file: path }, ...readers].map((from) => ({ from, to: read })),
      ...[...types].map(({ path }) => ({ from: read, to: { whole: path } })),
    ];
  }
}
