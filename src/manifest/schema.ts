import { z } from "zod";
import { joinPaths } from "../model/paths.ts";
import { contractKeys } from "./contract_schema.ts";
import { globFault, normalizeGlob } from "./glob_syntax.ts";
import { DEFAULT_POLICY, FILE_PLACEHOLDER, FILES_PLACEHOLDER, standsForFiles } from "./manifest.ts";
import { listOf, name, uniqueBy, zonedTime } from "./schema_parts.ts";

/** A string that `fault` has nothing against. */
function checked(fault: (text: string) => string | undefined) {
  return z.string().superRefine((text, context) => {
    const message = fault(text);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  });
}

/** A number that may also be left empty. */
function optional(number: z.ZodNumber | z.ZodInt) {
  return number.nullable().transform((value) => value ?? undefined).optional();
}

const glob = checked(globFault).transform(normalizeGlob);

const folder = checked((text) =>
  /^([/\\]|[A-Za-z]:)|\0/.test(text) || /^\.\.(\/|$)/.test(folderPath(text))
    ? `${JSON.stringify(text)} is not a folder inside the repository`
    : undefined
).transform(folderPath).default("");

function folderPath(text: string): string {
  return joinPaths(text.replaceAll("\\", "/"));
}

function command(placeholderFault: (argument: string, index: number, argv: string[]) => string | undefined) {
  const shellString = 'expected a list of arguments, such as [pytest, tests]; for a shell, write [sh, -c, "..."]';
  return z.array(z.string(), { error: (issue) => typeof issue.input === "string" ? shellString : undefined }).min(1)
    .superRefine((argv, context) => {
      argv.forEach((argument, index) => {
        const message = argument.includes("\0")
          ? "an argument cannot hold a NUL byte"
          : index === 0 && /^(-|\s*$)/.test(argument)
          ? `${JSON.stringify(argument)} cannot be the name of a program`
          : placeholderFault(argument, index, argv);
        if (message !== undefined) context.addIssue({ code: "custom", path: [index], message });
      });
    });
}

function suitePlaceholderFault(argument: string, index: number, argv: string[]): string | undefined {
  if (argument !== FILES_PLACEHOLDER && /^\$?\{+ ?(files?|tests?|paths?|fiels|flies) ?\}+$/i.test(argument)) {
    return `unknown placeholder ${JSON.stringify(argument)} (did you mean "${FILES_PLACEHOLDER}"?)`;
  }
  if (argument !== FILES_PLACEHOLDER && argument.includes(FILES_PLACEHOLDER)) {
    return `${FILES_PLACEHOLDER} must be a whole argument, since each file becomes one (did you mean ` +
      `"${FILES_PLACEHOLDER}", or "--option=${FILE_PLACEHOLDER}" to repeat an option?)`;
  }
  if (!standsForFiles(argument)) return undefined;
  if (index === 0) return `${argument} cannot be the program: put it after the runner`;
  return argv.findIndex(standsForFiles) < index ? "the files may stand only once" : undefined;
}

const target = z.strictObject({
  id: name,
  command: command((argument) =>
    argument.includes(FILES_PLACEHOLDER) ? `only a suite's command takes ${FILES_PLACEHOLDER}` : undefined
  ),
  cwd: folder,
  paths: listOf(glob),
  always: z.boolean().default(false),
  tags: listOf(name),
  estimated_seconds: optional(z.number().min(0)),
  contracts: listOf(name),
  components: listOf(name),
}).refine(
  ({ always, paths, contracts, components }) => always || paths.length + contracts.length + components.length > 0,
  "a target needs `paths` or `always: true`, or nothing would select it",
);

const observation = z.strictObject({
  test_id: name,
  paths: z.array(glob).min(1),
  source: name.default("observation"),
  observed_at: zonedTime,
});

const policy = z.strictObject({
  tracked_paths: listOf(glob),
  ignored_paths: listOf(glob),
  fallback_on_unknown: z.boolean().default(DEFAULT_POLICY.fallback_on_unknown),
  max_selected: optional(z.int().min(0)),
  stale_after_days: z.number().min(0).default(DEFAULT_POLICY.stale_after_days),
  discover: z.boolean().optional(),
  narrow_by_coverage: z.boolean().default(DEFAULT_POLICY.narrow_by_coverage),
});

const suite = z.strictObject({
  tests: listOf(glob),
  exclude: listOf(glob),
  cwd: folder,
  command: command(suitePlaceholderFault).optional(),
  ok_exit_codes: z.array(z.int().min(0).max(255)).min(1).default([0]),
  inputs: listOf(glob),
  drives: listOf(glob),
  atomic: z.boolean().default(false),
}).superRefine(({ tests, command }, context) => {
  if (tests.length > 0) return;
  if (!command) context.addIssue({ code: "custom", message: "a suite needs `tests` or a `command`" });
  else if (command.some(standsForFiles)) {
    const message = `${FILES_PLACEHOLDER} needs \`tests\`, which says what files belong to the suite`;
    context.addIssue({ code: "custom", path: ["command", command.findIndex(standsForFiles)], message });
  }
});

const link = z.strictObject({ when: z.array(glob).min(1), affects: z.array(glob).min(1) });

/** The whole file. A top-level key without a value has been dropped before this sees it. */
export const manifestSchema = z.strictObject({
  tests: z.array(target).check(uniqueBy("id")).optional(),
  test_observations: listOf(observation),
  test_policy: policy.prefault({}),
  suites: z.record(name, suite).default({}),
  links: listOf(link),
  shards: z.array(name).optional(),
  ...contractKeys,
});
