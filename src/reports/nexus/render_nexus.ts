import type { NexusReport } from "../../contracts/nexus_report.ts";
import { jsonText } from "../escape.ts";
import { type Paint, PLAIN } from "../paint.ts";
import { nexusMarkdown } from "./nexus_markdown.ts";
import { nexusSarif } from "./nexus_sarif.ts";
import { nexusText } from "./nexus_text.ts";

export type NexusFormat = "text" | "markdown" | "json" | "sarif";

const RENDERERS: Record<NexusFormat, (report: NexusReport, paint: Paint) => string> = {
  text: nexusText,
  markdown: nexusMarkdown,
  json: jsonText,
  sarif: nexusSarif,
};

export const NEXUS_FORMATS: readonly string[] = Object.keys(RENDERERS);

/** A report of Nexus's as text, with its final line end. */
export function renderNexus(report: NexusReport, format: NexusFormat, paint: Paint = PLAIN): string {
  return RENDERERS[format](report, paint);
}
