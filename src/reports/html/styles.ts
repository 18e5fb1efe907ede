/** Every report's styles. `light-dark()` follows the reader's system. */
export const STYLES = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f5f8, #0d1117);
  --card: light-dark(#fff, #161b23);
  --sunk: light-dark(#f1f3f7, #202733);
  --line: light-dark(#dde1e8, #303948);
  --text: light-dark(#171c26, #e8edf5);
  --soft: light-dark(#586174, #9ba7ba);
  --accent: light-dark(#3f4fd8, #97a5ff);
  --tone: var(--soft);
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.good { --tone: light-dark(#0b7448, #4fd69c) }
.warn { --tone: light-dark(#975200, #f5b754); --tint: light-dark(#fff3d9, #332a18) }
.bad { --tone: light-dark(#bf2338, #ff8693) }
.plain { --tone: var(--soft) }
.accent { --tone: var(--accent) }
* { box-sizing: border-box; --tint: color-mix(in srgb, var(--tone) 11%, var(--card)) }
::placeholder { color: var(--soft) }
[hidden] { display: none !important }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
body {
  max-width: 1240px; margin: 0 auto; padding: 0 20px; background: var(--page); color: var(--text);
  font: 15px/1.5 Inter, system-ui, sans-serif;
}
code, pre { font: 13px/1.5 var(--mono); overflow-wrap: anywhere }
pre { margin: 8px 0 0; padding: 10px 14px; max-height: 16em; overflow: auto; white-space: pre-wrap; background: var(--sunk); border-radius: 8px }
button, input { font: inherit; color: inherit }
button, summary { cursor: pointer }
small, .note, header span, header code, footer, dt, th { color: var(--soft); font-weight: 400 }
header { display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: baseline; padding: 18px 4px 14px }
header code { margin-left: auto }
footer { padding: 4px 4px 28px; font-size: 13px }
section { margin-bottom: 16px; padding: 20px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 14px }
h1 { margin: 8px 0 16px; font-size: clamp(24px, 4vw, 36px); line-height: 1.15; letter-spacing: -.02em; overflow-wrap: anywhere }
h2 { margin: 0 0 14px; font-size: 17px }
h2 small { margin-left: 8px; font-size: 13px }
p { margin: 8px 0 0 }

.glance { padding: 24px; background: linear-gradient(120deg, var(--tint), var(--card) 60%) }
.verdict, .badge { display: inline-block; margin: 0; border-radius: 99px; font-weight: 600; white-space: nowrap }
.verdict { padding: 3px 12px; background: var(--tone); color: var(--card); font-size: 13px }
.badge { min-width: 58px; padding: 1px 9px; background: var(--tint); color: var(--tone); font-size: 12px; text-align: center }
.figures { display: flex; flex-wrap: wrap; gap: 12px 44px; margin: 0 }
.figures div { display: flex; flex-direction: column-reverse }
.figures dt { font-size: 13px }
.figures dd { margin: 0; font-size: 26px; font-weight: 650; line-height: 1.2 }
.figures div:first-child dd { color: var(--tone) }
.lead { display: flex; flex-wrap: wrap; gap: 18px 40px; align-items: center; justify-content: space-between }
.cells { display: grid; grid-auto-flow: column; gap: 3px }
.cells i { width: min(14px, 2vw); aspect-ratio: 1; border-radius: 3px; background: var(--line) }
.cells .on { background: var(--accent) }
.notices { margin: 16px 0 0; padding: 8px 14px; list-style: none; overflow-wrap: anywhere; background: var(--tint); border-left: 3px solid var(--tone); border-radius: 6px }

.scroll { overflow-x: auto; padding: 4px }
.flow { position: relative }
.flow svg { position: absolute; width: 100%; height: 100% }
.flow path { fill: none; stroke: var(--accent); stroke-opacity: .55; stroke-width: 1.5; vector-effect: non-scaling-stroke }
.flow .dashed { stroke-dasharray: 4 4 }
.flow button { position: absolute; padding: 0 10px; text-align: left; background: var(--tint); border: 1px solid var(--tone); border-radius: 9px }
.flow button.plain { background: var(--sunk); border-color: var(--line) }
.flow b, .flow small { display: block; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; line-height: 1.35 }
.flow b { font: 600 12.5px/1.4 var(--mono) }
.flow small { font-size: 11.5px; direction: rtl }
.flow [aria-pressed=true] { box-shadow: 0 0 0 2px var(--tone) }
.flow .dim { opacity: .22 }
.legend { display: flex; flex-wrap: wrap; gap: 6px 10px; align-items: center; margin-top: 12px; font-size: 13px; color: var(--soft) }

.map { position: relative; min-width: 720px; aspect-ratio: 2 }
.map button { position: absolute; padding: 0; border: 0; overflow: hidden; text-align: left; font-size: 12px; line-height: 1.3; display: flex; flex-direction: column }
.map span { max-width: 100%; padding: 2px 5px 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; flex: none }
.map .folder { background: var(--card); color: var(--soft); font-weight: 600; box-shadow: inset 0 0 0 1px var(--line); border-radius: 5px }
.map .tile { border-radius: 3px }
.map .tile:hover, .map .tile[aria-pressed=true] { box-shadow: inset 0 0 0 2px var(--text) }
.map .folder:hover, .map .folder[aria-pressed=true] { color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent) }
.heat0 { background: light-dark(#e3eaf3, #212c44) }
.heat1 { background: light-dark(#fcebc2, #43386e) }
.heat2 { background: light-dark(#f9c97e, #82397f) }
.heat3 { background: light-dark(#f3935c, #bd3d5c) }
.map .heat4, .heat4 { background: light-dark(#c62f3b, #ff9a57); color: light-dark(#fff, #171c26) }
.score { padding: 1px 9px; border-radius: 99px; font-size: 12px; font-weight: 600; text-align: center; white-space: nowrap }
.score:not(.heat4) { color: var(--text) }

.controls { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 12px }
.controls input, .controls button, #more { padding: 6px 12px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; font-size: 14px }
.controls input { flex: 1 1 240px; background: var(--sunk) }
.controls [aria-pressed=true], #unpick { border-color: var(--accent); color: var(--accent) }
.controls span { min-width: 9em; color: var(--soft); font-size: 13px; text-align: right }
.controls small { line-height: 1 }
#more { margin-top: 12px }
.rows > details { border-top: 1px solid var(--line); scroll-margin-bottom: 120px }
.rows summary { display: grid; grid-template-columns: auto minmax(0, 5fr) minmax(0, 6fr) 10px; gap: 2px 14px; align-items: baseline; padding: 8px 6px; border-radius: 6px }
.rows summary::after { content: "\\203a"; color: var(--soft) }
.rows [open] summary::after { rotate: 90deg }
.rows summary:hover { background: var(--sunk) }
.rows .note { font-size: 14px; overflow-wrap: anywhere }
.rows details > div { padding: 0 6px 14px 78px }
.chain { margin: 0; padding: 0; list-style: none }
.chain li { position: relative; padding-left: 18px; margin-left: 4px; border-left: 2px solid var(--line); overflow-wrap: anywhere }
.chain li::before { content: ""; position: absolute; left: -5px; top: 8px; width: 8px; height: 8px; border-radius: 50%; background: var(--accent) }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: 14px }
th, td { padding: 6px; text-align: left; vertical-align: baseline; overflow-wrap: anywhere }
th { font-size: 13px }
td { border-top: 1px solid var(--line) }
.rest > summary { padding: 6px; color: var(--accent) }
@media (max-width: 640px) {
  body { padding: 0 8px }
  section, .glance { padding: 16px 12px }
  .rows summary { grid-template-columns: auto minmax(0, 1fr) 10px }
  .rows .note { grid-area: 2 / 2 }
  .rows details > div { padding-left: 6px }
}
`;
