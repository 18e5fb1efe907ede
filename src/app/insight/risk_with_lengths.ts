import { riskMap } from "../tools/handlers/risk.ts";
import { FirstRows } from "../tools/paging.ts";
import type { Handler } from "../tools/tool.ts";
import { CodeView } from "./code_view.ts";
import type { RiskRow } from "./rank_risk.ts";

/** `risk_map`, with the line at which each file's code ends: a treemap needs areas. */
export const riskWithLengths: Handler<Parameters<typeof riskMap>[0]> = async (args, context) => {
  const result = await riskMap(args, context) as { files: FirstRows<RiskRow> };
  const { files } = await CodeView.open(context, args);
  const rows = result.files.rows.map((row) => ({
    ...row,
    lines: (files.get(row.file_path)?.coverable ?? []).reduce((last, { endLine }) => Math.max(last, endLine), 1),
  }));
  return { ...result, files: new FirstRows(rows, result.files.total) };
};
