import { type Breakdown, sharesOf } from "../../insight/risk.ts";
import { sumOf } from "../../model/collections.ts";
import { countOf, groupDigits, someOf } from "../../model/wording.ts";
import { markup } from "./markup.ts";
import { figures, notices, page, section, table } from "./page.ts";
import { type Row, searchableList } from "./searchable_list.ts";
import { treemapDrawing } from "./treemap_drawing.ts";

export interface RiskFile {
  readonly file_path: string;
  readonly risk_score: number;
  readonly breakdown: Breakdown;
  readonly coupling_partners: readonly { readonly file: string }[];
  readonly locked_by?: string;
  readonly lines: number;
}

/** What `risk_map` gives, riskiest first, with each file's length. */
export interface RiskReport {
  readonly files: readonly RiskFile[];
  readonly _meta: { readonly total_files: number; readonly warnings?: readonly string[] };
}

/** Where each colour starts. Scores compare across repositories, so these are fixed. */
const HEATS = [0, 0.3, 0.4, 0.5, 0.65];
const HIGH = HEATS[3];
const NOTABLE_FILES = 10;

const CAUSES: Readonly<Record<keyof ReturnType<typeof sharesOf>, string>> = {
  churn: "changes often",
  coupling: "tied to other files",
  coverage_gap: "untested code",
  coverage_depth: "few tests",
  author_concentration: "few authors",
  test_instability: "flaky tests",
  hidden_risk: "dynamic imports",
  new_file_boost: "new and untested",
};

/** `risk-map` as one page that loads nothing. */
export function riskHtml({ files, _meta }: RiskReport): string {
  const high = files.filter(({ risk_score }) => risk_score >= HIGH).length;
  const lines = sumOf(files, (file) => file.lines);
  const reached = sumOf(files, (file) => file.lines * file.breakdown.coverage_fraction);
  const map = treemapDrawing(files.map(({ file_path, lines, risk_score }, rank) => ({
    path: file_path,
    size: lines,
    heat: heatOf(risk_score),
    caption: risk_score.toFixed(2),
    isNotable: rank < NOTABLE_FILES,
  })));
  const scale = HEATS.map((least) => markup`<span class="score ${heatOf(least)}">${least.toFixed(2)}+</span>`);
  const cut = files.length < _meta.total_files
    ? [`The other ${countOf(_meta.total_files - files.length, "file")} are left out.`]
    : [];
  return page({
    kind: "Risk map",
    verdict: high > 0 ? countOf(high, "hot spot") : "No hot spots",
    tone: high > 0 ? "warn" : "plain",
    headline: files.length === 0
      ? "no source files were found"
      : `the risk of changing ${countOf(files.length, "file")}`,
    figures: files.length > 0 && figures([
      [files[0].risk_score.toFixed(2), "highest risk"],
      [files[files.length >> 1].risk_score.toFixed(2), "median risk"],
      [`${Math.floor(100 * reached / Math.max(1, lines))}%`, "of code has a test edge"],
      [groupDigits(lines), "lines"],
    ]),
    notices: notices([..._meta.warnings ?? [], ...cut], "warn"),
    sections: files.length > 0 && [
      section("Where the risk is", [
        map.drawing,
        markup`<p class="legend">${scale} Area is lines of code, and colour is risk. From ${
          HIGH.toFixed(2)
        } is a hot spot.</p>`,
      ], "Choose a file or folder to list it"),
      section("Files", searchableList("files", files.map((file) => row(file, map.picksOf(file.file_path))))),
    ],
  });
}

function heatOf(score: number): string {
  return `heat${HEATS.findLastIndex((least) => score >= least)}`;
}

function row(
  { file_path, risk_score, breakdown, coupling_partners, locked_by, lines }: RiskFile,
  picks: number[],
): Row {
  const terms = termsOf(breakdown);
  const partners = coupling_partners.map(({ file }) => file);
  const causes = terms.slice(0, 3).map(([name]) => name).join(", ");
  return {
    group: risk_score >= HIGH ? "Hot spots" : "Others",
    picks,
    mark: markup`<span class="score ${heatOf(risk_score)}">${risk_score.toFixed(2)}</span>`,
    name: file_path,
    note: [causes, countOf(lines, "line"), ...locked_by === undefined ? [] : [`locked by ${locked_by}`]].join(" · "),
    details: [
      table(["Cause", "Adds"], terms.map(([name, share]) => [name, share.toFixed(2)])),
      partners.length > 0 && markup`<p class="note">Changes together with ${someOf(partners)} </p>`,
    ],
  };
}

/** What each term adds to the score, the largest first. */
function termsOf(terms: Breakdown): [name: string, share: number][] {
  return Object.entries(sharesOf(terms))
    .map(([term, share]): [string, number] => [CAUSES[term as keyof typeof CAUSES], share])
    .filter(([, share]) => share >= 0.005).sort((a, b) => b[1] - a[1]);
}
