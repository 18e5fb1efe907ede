import { CodeView, type ViewOptions } from "../../insight/code_view.ts";
import { findStaleTests } from "../../insight/find_stale_tests.ts";
import type { Handler } from "../tool.ts";

export const staleTests: Handler<ViewOptions> = async (args, context) => {
  const view = await CodeView.open(context, { ...args, working_tree: true });
  const { surveys, edges } = await view.testEdges();
  const stale = await findStaleTests(view, surveys);
  if (stale.length > 0 || edges.counts(edges.testedFiles).total > 0) return stale;
  return { status: "no_edges", message: "No test refers to any code here, so none can be stale.", stale_tests: [] };
};
