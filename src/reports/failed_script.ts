/** What `--format shell` prints when there is no plan. */
export const FAILED_SCRIPT = `#!/bin/sh
echo 'impactweave: no test plan was made, so no test ran' >&2
exit 2
`;
