import { Graph, layout } from "@dagrejs/dagre";
import { remember } from "../../model/collections.ts";
import { type Markup, markup, percent } from "./markup.ts";
import type { Tone } from "./page.ts";

/** One box. Chains that have the same `key` share it. */
export interface FlowNode {
  readonly key: string;
  readonly title: string;
  readonly caption: string;
  readonly tone: Tone | "accent";
  /** The line that leads to it is not certain, or leaves steps out. */
  readonly dashed?: boolean;
}

export interface Flow {
  readonly drawing: Markup;
  /** For each chain that is drawn, what `data-pick` its boxes have. */
  readonly picks: ReadonlyMap<readonly FlowNode[], readonly number[]>;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

const BOX = { width: 200, height: 44 };
/** More is no longer a picture, and its layout takes seconds. */
const MAX_BOXES = 32;
/** The drawing stretches to the page between these shares of its size, and scrolls below that. */
const STRETCH = { least: 0.8, most: 1.5 };

/** Draws chains from left to right, as many from the start of the list as stay readable. */
export function flowDrawing(chains: readonly (readonly FlowNode[])[]): Flow {
  const boxes = new Map<string, { id: number; node: FlowNode; chains: number[] }>();
  const lines = new Map<string, { from: number; to: number; dashed?: boolean; chains: number[] }>();
  const picks = new Map<readonly FlowNode[], number[]>();
  for (const chain of chains) {
    if (picks.size > 0 && boxes.size + chain.filter(({ key }) => !boxes.has(key)).length > MAX_BOXES) continue;
    const own = chain.map((node) => remember(boxes, node.key, () => ({ id: boxes.size, node, chains: [] })));
    own.forEach(({ id: to, chains }, at) => {
      chains.push(picks.size);
      const from = own[at - 1]?.id;
      if (from === undefined || from === to) return;
      remember(lines, `${from} ${to}`, () => ({ from, to, dashed: chain[at].dashed, chains: [] }))
        .chains.push(picks.size);
    });
    picks.set(chain, own.map(({ id }) => id));
  }

  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 10, edgesep: 6, ranksep: 44 });
  for (const { id } of boxes.values()) graph.setNode(`${id}`, { ...BOX });
  for (const { from, to } of lines.values()) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const { width, height } = graph.graph() as { width: number; height: number };
  const centreOf = (id: number): Point => graph.node(`${id}`);

  const paths = [...lines.values()].map(({ from, to, dashed, chains }) => {
    const [start, end] = [centreOf(from), centreOf(to)];
    const bends: Point[] = graph.edge(`${from}`, `${to}`).points.slice(1, -1);
    // Dagre puts a bend in each gap between columns, and one in each column that the line must pass through.
    const curve = curveThrough([start, ...bends.filter((_, at) => at % 2 === 1), end]);
    return markup`<path d="${curve}" data-chains="${chains.join(" ")}" class="${dashed && "dashed"}"/>`;
  });
  const buttons = [...boxes.values()].map(({ id, node: { title, caption, tone }, chains }) => {
    const { x, y } = centreOf(id);
    const place = `left:${percent(x - BOX.width / 2, width)};width:${percent(BOX.width, width)};` +
      `top:${Math.round(y - BOX.height / 2)}px;height:${BOX.height}px`;
    return markup`<button class="${tone}" style="${place}" title="${title} · ${caption}" data-name="${title}"
      data-pick="${id}" data-chains="${chains.join(" ")}"><b>${title}</b><small><bdi>${caption}</bdi></small></button>`;
  });
  const size = `height:${Math.ceil(height)}px;min-width:${Math.round(width * STRETCH.least)}px;` +
    `max-width:${Math.round(width * STRETCH.most)}px`;
  const drawing = markup`<div class="scroll"><div class="flow" style="${size}">
    <svg aria-hidden="true" viewBox="0 0 ${width} ${height}" preserveAspectRatio="none">${paths}</svg>${buttons}
    </div></div>`;
  return { drawing, picks };
}

/** Level through each column, and an S between one and the next. It starts and ends under the boxes. */
function curveThrough(centres: readonly Point[]): string {
  const steps = centres.slice(1).map((to, at) => {
    const from = centres[at];
    const side = Math.sign(to.x - from.x) * BOX.width / 2;
    const middle = (from.x + to.x) / 2;
    return `${at === 0 ? `M${from.x + side} ${from.y}` : `H${from.x + side}`}` +
      `C${middle} ${from.y} ${middle} ${to.y} ${to.x - side} ${to.y}`;
  });
  return steps.join("");
}
