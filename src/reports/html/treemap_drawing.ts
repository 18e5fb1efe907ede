import { hierarchy, treemap } from "d3-hierarchy";
import { compareText, remember } from "../../model/collections.ts";
import { foldersAbove, nameOf } from "../../model/paths.ts";
import { type Markup, markup, percent } from "./markup.ts";

export interface Tile {
  readonly path: string;
  readonly size: number;
  /** The class that colours it. */
  readonly heat: string;
  /** Stands under its name, where there is room. */
  readonly caption: string;
  /** Whether Tab stops at it. The list reaches every file. */
  readonly isNotable: boolean;
}

export interface Treemap {
  readonly drawing: Markup;
  /** The `data-pick` of a file's tile, and those of its folders. */
  picksOf(path: string): number[];
}

interface Entry {
  readonly path: string;
  readonly tile?: Tile;
  readonly children: Entry[];
}

/** In pixels of a full-width page. The drawing scales, and its text does not. */
const [WIDTH, HEIGHT] = [1140, 570];
const LINE = 19;
const LEAST_LABELLED_WIDTH = 46;

/** Files as tiles inside their folders, with areas by size. */
export function treemapDrawing(tiles: readonly Tile[]): Treemap {
  const tree = hierarchy(joinLoneFolders(folderTree(tiles)))
    .sum(({ tile }) => tile ? Math.max(1, tile.size) : 0)
    .sort((a, b) => b.value! - a.value! || compareText(a.data.path, b.data.path));
  const isFramed = ({ x0, x1, y0, y1, depth }: { x0: number; x1: number; y0: number; y1: number; depth: number }) =>
    depth > 0 && x1 - x0 > LEAST_LABELLED_WIDTH && y1 - y0 > 2.5 * LINE;
  const gap = tiles.length > 1000 ? 0.5 : 2;
  const root = treemap<Entry>().size([WIDTH, HEIGHT]).paddingInner(gap)
    .paddingOuter((node) => isFramed(node) ? 3 : 0)
    .paddingTop((node) => isFramed(node) ? LINE : 0)(tree);

  const ids = new Map<string, number>();
  const buttons = root.descendants().map((node) => {
    const { x0, x1, y0, y1, data: { path, tile } } = node;
    if (!tile && !isFramed(node)) return false;
    const place = `left:${percent(x0, WIDTH)};top:${percent(y0, HEIGHT)};` +
      `width:${percent(x1 - x0, WIDTH)};height:${percent(y1 - y0, HEIGHT)}`;
    const own = tile ? [nameOf(path), tile.caption] : [path.slice(node.parent!.data.path.length).replace(/^\//, "")];
    const lines = x1 - x0 > LEAST_LABELLED_WIDTH ? own.slice(0, Math.floor((y1 - y0) / LINE)) : [];
    const label = tile ? `${path} · ${tile.caption}` : `${path}/`;
    return markup`<button class="${tile ? `tile ${tile.heat}` : "folder"}" style="${place}" title="${label}"
      aria-label="${label}" data-name="${path}" data-pick="${remember(ids, path, () => ids.size)}"
      tabindex="${(tile ? tile.isNotable : node.depth === 1) ? 0 : -1}">${
      lines.map((line) => markup`<span>${line}</span>`)
    }</button>`;
  });
  return {
    drawing: markup`<div class="scroll"><div class="map">${buttons}</div></div>`,
    picksOf: (path) => [path, ...foldersAbove(path)].flatMap((place) => ids.get(place) ?? []),
  };
}

function folderTree(tiles: readonly Tile[]): Entry {
  const folders = new Map<string, Entry>([["", { path: "", children: [] }]]);
  for (const tile of tiles) {
    let entry: Entry = { path: tile.path, tile, children: [] };
    for (const path of foldersAbove(tile.path)) {
      const known = folders.get(path);
      known?.children.push(entry);
      if (known) break;
      folders.set(path, entry = { path, children: [entry] });
    }
  }
  return folders.get("")!;
}

/** `src/main/java/com/shop` gets one frame, not five. */
function joinLoneFolders(entry: Entry): Entry {
  const children = entry.children.map(joinLoneFolders);
  return children.length === 1 && !children[0].tile ? children[0] : { ...entry, children };
}
