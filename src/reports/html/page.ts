import { createHash } from "node:crypto";
import { PRODUCT_NAME, VERSION } from "../../model/product.ts";
import { type Content, Markup, markup } from "./markup.ts";
import { SCRIPT } from "./script.ts";
import { STYLES } from "./styles.ts";

export type Tone = "good" | "warn" | "bad" | "plain";

export interface Page {
  /** What kind of report it is, and what it is about. */
  readonly kind: string;
  readonly subject?: string;
  readonly verdict: string;
  readonly tone: Tone;
  readonly headline: string;
  /** Under the headline, beside it, and below both. */
  readonly figures: Content;
  readonly picture?: Content;
  readonly notices: Content;
  readonly sections: Content;
  readonly digest?: string;
}

/** One file that loads nothing. Its policy holds the browser to that, and lets no script run but ours. */
export function page(content: Page): string {
  const { kind, subject, verdict, tone, headline, sections, digest } = content;
  const hash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${hash}'`;
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>${verdict}: ${headline} · ${PRODUCT_NAME}</title>
      <style>${new Markup(STYLES)}</style>
    </head>
    <body>
      <header><b>${PRODUCT_NAME}</b> <span>${kind}</span> ${subject && markup`<code>${subject}</code>`}</header>
      <main>
        <section class="glance ${tone}">
          <div class="lead">
            <div>
              <p class="verdict">${verdict}</p>
              <h1>${headline[0].toUpperCase()}${headline.slice(1)}</h1>
              ${content.figures}
            </div>
            ${content.picture}
          </div>
          ${content.notices}
        </section>
        ${sections}
      </main>
      <footer>${PRODUCT_NAME} ${VERSION}${digest && markup` · digest <code>${digest}</code>`}</footer>
      <script>${new Markup(SCRIPT)}</script>
    </body>
    </html>
`.text;
}

export function section(title: string, body: Content, aside?: string): Markup {
  return markup`<section><h2>${title}${aside && markup` <small>${aside}</small>`}</h2>${body}</section>`;
}

/** Large numbers with their labels. */
export function figures(items: readonly (readonly [value: string, label: string] | false)[]): Markup {
  const shown = items.map((item) => item && markup`<div><dt>${item[1]}</dt><dd>${item[0]}</dd></div>`);
  return markup`<dl class="figures">${shown}</dl>`;
}

export function notices(sentences: readonly string[], tone: Tone): Content {
  return sentences.length > 0 &&
    markup`<ul class="notices ${tone}">${sentences.map((text) => markup`<li>${text}</li>`)}</ul>`;
}

export function badge(text: string, tone: Tone): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

export function codeBlock(lines: readonly string[]): Markup {
  return markup`<pre tabindex="0">${lines.map((line) => markup`${line}\n`)}</pre>`;
}

/** Its first rows, and the rest folded. */
export function table(header: readonly string[], rows: readonly (readonly Content[])[], open = 10): Markup {
  const part = (some: typeof rows) =>
    markup`<table><thead><tr>${header.map((name) => markup`<th>${name}</th>`)}</tr></thead>
      <tbody>${some.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</tbody></table>`;
  const rest = rows.slice(open);
  return markup`${part(rows.slice(0, open))}${
    rest.length > 0 && markup`<details class="rest"><summary>${rest.length} more</summary>${part(rest)}</details>`
  }`;
}
