import { nearestChoice } from "../model/nearest.ts";
import { joinPaths, nameOf } from "../model/paths.ts";
import type { Decision, Explanation, Plan } from "../model/plan.ts";
import { UserError } from "../model/user_error.ts";

/**
 * Why a plan selects one test, or does not. `test` is a target's id, a test file's path from the root or from `folder`,
 * or a runner's id inside such a file.
 */
export function explainDecision(plan: Plan, test: string, folder = ""): Explanation {
  const { test_id, selected, reason, via, matched_paths } = findDecision(plan, test, folder);
  const files = via.map(({ file }) => file).reverse();
  const chain = files.length > 0 ? files.filter((file, at) => file !== files[at - 1]) : matched_paths.slice(0, 1);
  const { verdict, fallback_reasons } = plan;
  return { test_id, selected, reason, chain, via, matched_paths, verdict, fallback_reasons };
}

function findDecision({ decisions, suite }: Plan, test: string, folder: string): Decision {
  const file = joinPaths(test.split("::")[0].replaceAll("\\", "/"));
  const byId = new Map(decisions.map((decision) => [decision.test_id, decision]));
  const found = byId.get(joinPaths(folder, file)) ?? byId.get(test) ?? byId.get(file) ?? byId.get(`suite:${test}`);
  if (found) return found;

  const namesakes = [...byId.keys()].filter((id) => nameOf(id) === nameOf(file));
  const nearest = nearestChoice(file, namesakes.length > 0 ? namesakes : byId.keys());
  const scope = suite === undefined ? "here" : `in suite ${suite}`;
  throw new UserError(`Cannot explain ${JSON.stringify(test)}: no test or target ${scope} has that name`, {
    hint: nearest === undefined
      ? "Run `impactweave test-plan` to see why"
      : `The nearest is ${JSON.stringify(nearest)}`,
  });
}
