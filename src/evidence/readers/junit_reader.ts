import type { TestCase } from "../report.ts";
import type { ElementReader } from "./read_xml.ts";
import { detached } from "./text_pieces.ts";

type Outcome = TestCase["outcome"];

/** What a case's children say of it. `flaky` and `rerun` are Surefire's: it passed in the end, or never did. */
const OUTCOMES = new Map<string, Outcome>([
  ["skipped", "skipped"],
  ["flakyFailure", "flaky"],
  ["flakyError", "flaky"],
  ["failure", "failed"],
  ["error", "failed"],
  ["rerunFailure", "failed"],
  ["rerunError", "failed"],
]);

/** What GoogleTest and CTest put in `status` instead. */
const STATUSES = new Map<string | undefined, Outcome>([["notrun", "skipped"], ["disabled", "skipped"], [
  "fail",
  "failed",
]]);

export function junitReader(): ElementReader {
  const cases: TestCase[] = [];
  const suites: { name: string; file?: string; group: number }[] = [];
  let groups = 0;
  const settle = (outcome: Outcome) => {
    const last = cases.at(-1)!;
    if (last.outcome !== "failed") cases[cases.length - 1] = { ...last, outcome };
  };
  return {
    open(element, attributes, path) {
      const suite = suites.at(-1);
      const name = detached(attributes.name ?? "");
      const ownFile = attributes.file || attributes.filepath;
      const file = ownFile ? detached(ownFile) : suite?.file;
      const outcome = OUTCOMES.get(element);
      if (element === "testsuite") suites.push({ name, file, group: groups++ });
      else if (element === "testcase") {
        cases.push({
          name,
          classname: detached(attributes.classname ?? ""),
          suite: suite?.name ?? "",
          group: suite?.group,
          file,
          outcome: STATUSES.get(attributes.status) ?? "passed",
          seconds: secondsIn(attributes.time ?? ""),
        });
      } else if (outcome && path.at(-1) === "testcase") settle(outcome);
      else if (outcome === "failed" && path.at(-1) === "testsuite") {
        // The suite failed outside any case, as when its file does not load.
        cases.push({ name: "", classname: "", suite: suite!.name, file, outcome });
      }
    },
    close(element) {
      if (element === "testsuite") suites.pop();
    },
    report: () => ({ kind: "results", format: "junit", cases }),
  };
}

/** Surefire groups thousands with commas, and some runners write the decimal comma of their locale. */
function secondsIn(time: string): number | undefined {
  const seconds = parseFloat(time.includes(".") ? time.replaceAll(",", "") : time.replace(",", "."));
  return seconds >= 0 && Number.isFinite(seconds) ? seconds : undefined;
}
