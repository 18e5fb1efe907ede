# yaml-language-server: $schema=../docs/impactweave.schema.json
test_policy:
  tracked_paths: [.ci/**]

suites:
  unit:
    tests: [tests/**, src/**, mod.ts]
    exclude: [tests/toolchains/**]
    command: [deno, test, -A, --no-check, --parallel, --doc, "{files}"]
  # Run .ci/install/*.sh first.
  toolchains:
    tests: [tests/toolchains/**]
    command: [deno, test, -A, --no-check, --parallel, "{files}"]
  # These are what our tests read, and some fail on purpose.
  samples:
    tests: [fixtures/**]
    command: ["true"]
