import { label, labelled } from "../labels.ts";
import { type Declaration, qualify, simpleName } from "./declaration.ts";

/** What a project knows of a top-level type without its facts. */
export interface DeclaredType {
  readonly namespace: string;
  readonly name: string;
  /** The simple names in its bases, and in those of the types inside it. */
  readonly bases: readonly string[];
  /** It declares a test, or a type inside it does. */
  readonly hasTests: boolean;
  /** It can be built, or a type inside it that may hold tests can. */
  readonly concrete: boolean;
  /** It carries an annotation, or a member does, by which a scan may find it. */
  readonly annotated: boolean;
}

export function typeLabel(type: Declaration, isScanned: (type: Declaration) => boolean): string {
  const types = withNestedTypes(type);
  const hasTests = ({ isTest, members }: Declaration) => isTest || members?.some((member) => member.isTest);
  const flags = (types.some(hasTests) ? "t" : "") +
    (types.some((inner) => !inner.abstract && (inner === type || inner.bases?.length || hasTests(inner))) ? "c" : "") +
    (types.some(isScanned) ? "a" : "");
  const bases = new Set(types.flatMap(({ bases = [] }) => bases.flatMap((base) => base.split("."))));
  return label("type", `${flags}:${[...bases].join(",")}:${qualify(type.namespace ?? "", type.name)}`);
}

export function declaredTypes(labels: readonly string[]): DeclaredType[] {
  return labelled(labels, "type").map((text) => {
    const [flags, bases, qualified] = text.split(":");
    const name = simpleName(qualified);
    return {
      namespace: qualified.slice(0, Math.max(0, qualified.length - name.length - 1)),
      name,
      bases: bases === "" ? [] : bases.split(","),
      hasTests: flags.includes("t"),
      concrete: flags.includes("c"),
      annotated: flags.includes("a"),
    };
  });
}

function withNestedTypes(type: Declaration): Declaration[] {
  return [type, ...(type.members ?? []).filter((member) => member.members).flatMap(withNestedTypes)];
}
