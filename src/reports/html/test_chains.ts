import { append } from "../../model/collections.ts";
import type { Step } from "../../model/impact.ts";
import { commonFolder, folderOf, nameOf } from "../../model/paths.ts";
import type { Decision } from "../../model/plan.ts";
import { countOf } from "../../model/wording.ts";
import { placeOf } from "../plan_wording.ts";
import type { FlowNode } from "./flow_drawing.ts";

/** With the test, five columns fit the page. */
const MAX_STEPS = 4;
/** More tests than this at the end of one chain are one box. */
const MAX_OWN_BOXES = 3;

export interface TestChain {
  /** From the change to the tests. */
  readonly nodes: readonly FlowNode[];
  readonly tests: readonly Decision[];
}

/** The chains of these selected tests: first one from each change, then those that stand for the most tests. */
export function testChains(selected: readonly Decision[]): TestChain[] {
  const alike = new Map<string, { steps: FlowNode[]; test: Decision }[]>();
  for (const test of selected) {
    const steps = stepsTo(test);
    if (steps.length > 0) append(alike, JSON.stringify(steps.map(({ key }) => key)), { steps, test });
  }
  const chains = [...alike].flatMap(([key, members]): TestChain[] => {
    const { steps } = members[0];
    const tests = members.map(({ test }) => test);
    if (tests.length <= MAX_OWN_BOXES) {
      return tests.map((test) => ({ nodes: [...steps, testNode(test)], tests: [test] }));
    }
    const noun = tests.every(({ kind }) => kind === "discovered") ? "test file" : "target";
    const caption = commonFolder(tests.map(({ test_id }) => test_id)) || "in several folders";
    return [{ nodes: [...steps, { key, title: countOf(tests.length, noun), caption, tone: "accent" }], tests }];
  }).sort((a, b) => b.tests.length - a.tests.length || a.nodes.length - b.nodes.length);
  const firsts = new Set([...Map.groupBy(chains, ({ nodes }) => nodes[0].key).values()].map(([first]) => first));
  return [...firsts, ...chains.filter((chain) => !firsts.has(chain))];
}

function stepsTo({ test_id, via, matched_paths }: Decision): FlowNode[] {
  const [change, ...others] = via.filter(({ file }) => file !== test_id).reverse();
  if (!change) {
    // A test that was itself edited, or a target that the manifest ties to a path.
    const file = via.length > 0 ? test_id : matched_paths[0];
    if (file === undefined) return [];
    if (file === test_id) return [{ key: "edited", title: "Test code", caption: "changed itself", tone: "warn" }];
    return [{ key: `path ${file}`, title: nameOf(file), caption: file, tone: "warn" }];
  }
  const steps = [stepNode(change, "warn"), ...others.map((step) => stepNode(step, "plain"))];
  if (steps.length <= MAX_STEPS) return steps;
  // The steps next to the change and next to the test say the most.
  return [...steps.slice(0, MAX_STEPS - 1), { ...steps.at(-1)!, dashed: true }];
}

function stepNode(step: Step, tone: FlowNode["tone"]): FlowNode {
  const title = step.unit.startsWith("(") ? `${nameOf(step.file)} ${step.unit}` : step.unit;
  return { key: JSON.stringify([step.file, step.unit, tone]), title, caption: placeOf(step), tone };
}

function testNode({ test_id, kind }: Decision): FlowNode {
  const [title, caption] = kind === "discovered" ? [nameOf(test_id), folderOf(test_id) || "."] : [test_id, kind];
  return { key: `test ${test_id}`, title, caption, tone: "accent" };
}
