import { CodeView, type ViewOptions } from "../../insight/code_view.ts";
import { findGaps } from "../../insight/find_gaps.ts";
import type { Handler } from "../tool.ts";

export const testGaps: Handler<ViewOptions & { directory?: string; exclude_tests: boolean }> = async (
  args,
  context,
) => {
  const view = await CodeView.open(context, args);
  const files = view.select(args);
  return findGaps(view, (await view.testEdges()).edges, files);
};
