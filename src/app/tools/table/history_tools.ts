import type { Tool } from "../tool.ts";
import { AUTO_UPDATE, FILE_PATH } from "./parameters.ts";

const OF_A_FILE = { file_path: FILE_PATH, auto_update: AUTO_UPDATE };
const handlers = () => import("../handlers/file_history.ts");

/** The tools that read one file's past. */
export const HISTORY_TOOLS: readonly Tool[] = [
  {
    name: "history",
    summary: "List the commits that changed a file, through renames",
    guidance: "Call it to learn why the code is as it is. The newest commit comes first.",
    example: "shop/price.py --limit 10",
    parameters: OF_A_FILE,
    effect: "reads",
    load: async () => (await handlers()).history,
  },
  {
    name: "churn",
    summary: "Measure how much a file or function has been changing",
    guidance: "Call it to tell settled code from code in flux. Recent commits weigh most in `churn_score`.",
    example: "shop/price.py --unit gross",
    parameters: {
      ...OF_A_FILE,
      unit_name: { type: "string", flag: "unit", description: "Only this function, method or class" },
    },
    effect: "reads",
    load: async () => (await import("../handlers/churn.ts")).churn,
  },
  {
    name: "ownership",
    summary: "Show who wrote a file's lines",
    guidance: "Call it to find who knows the code as it stands. For who works on it now, call who_reviews.",
    example: "shop/price.py",
    parameters: OF_A_FILE,
    effect: "reads",
    load: async () => (await handlers()).ownership,
  },
  {
    name: "who_reviews",
    summary: "Suggest reviewers for a file, by recent commits",
    guidance: "Call it when asking for a review. It is a hint only, and knows nothing of CODEOWNERS.",
    example: "shop/price.py",
    parameters: OF_A_FILE,
    effect: "reads",
    load: async () => (await handlers()).whoReviews,
  },
];
