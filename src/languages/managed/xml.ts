import { XMLParser, XMLValidator } from "fast-xml-parser";

/** An element of a build file. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly text: string;
  readonly children: readonly XmlElement[];
}

type Parsed = Record<string, Parsed[]> & { ":@"?: Record<string, string>; "#text"?: string };

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  processEntities: false,
});

/** The root element, without comments and layout, or `undefined` if the text is not XML. */
export function parseXml(text: string): XmlElement | undefined {
  try {
    return XMLValidator.validate(text) === true ? toElements(parser.parse(text))[0] : undefined;
  } catch {
    // The parser refuses some names and deep nesting that the validator lets by.
    return undefined;
  }
}

function toElements(nodes: readonly Parsed[]): XmlElement[] {
  return nodes.filter((node) => !("#text" in node)).map((node) => {
    const name = Object.keys(node).find((key) => key !== ":@")!;
    const text = node[name].map((child) => child["#text"] ?? "").join("");
    return { name, attributes: node[":@"] ?? {}, text, children: toElements(node[name]) };
  });
}

/** The elements of this name at any depth. */
export function elementsNamed(root: XmlElement | undefined, name: string): XmlElement[] {
  return root?.children.flatMap((child) => child.name === name ? [child] : elementsNamed(child, name)) ?? [];
}

export function childText(element: XmlElement | undefined, name: string): string | undefined {
  return element?.children.find((child) => child.name === name)?.text;
}

/** Whether two versions of a file differ only in comments and layout. */
export function isSameXml(before: string | undefined, after: string | undefined): boolean {
  const [old, now] = [parseXml(before ?? ""), parseXml(after ?? "")];
  return old !== undefined && JSON.stringify(old) === JSON.stringify(now);
}
