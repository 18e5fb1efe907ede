import { groupDigits } from "../../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";

export interface Row {
  /** The filter button that it belongs to. */
  readonly group: string;
  /** The buttons of the page's drawing that narrow the list to it, by their `data-pick`. */
  readonly picks?: readonly (string | number)[];
  readonly mark: Content;
  readonly name: string;
  readonly note: string;
  readonly details: Content;
}

/** Rows that open, with a search box and a filter for each group. A page has one. Without scripts it shows them all. */
export function searchableList(what: string, rows: readonly Row[]): Markup {
  const groups = [...Map.groupBy(rows, ({ group }) => group)];
  const filter = (group: string, count: number) =>
    markup`<button data-group="${group}" aria-pressed="${String(group === "")}">${group || "All"} <small>${
      groupDigits(count)
    }</small></button>`;
  return markup`<div class="controls" hidden>
      <input type="search" aria-label="Search ${what}" placeholder="Search ${what}  ( / )">
      ${groups.length > 1 && [filter("", rows.length), groups.map(([group, own]) => filter(group, own.length))]}
      <button id="unpick" hidden></button>
      <span role="status"></span>
    </div>
    <div class="rows">${rows.map(row)}</div>
    <button id="more" hidden>Show all</button>`;
}

function row({ group, picks = [], mark, name, note, details }: Row): Markup {
  return markup`<details data-group="${group}" data-picks="${picks.join(" ")}">
    <summary>${mark} <code>${name}</code> <span class="note">${note}</span></summary> <div>${details}</div></details>`;
}
