import { type ChangeOptions, DEFAULT_BRANCHES, type NamedChange } from "../../app/workspace.ts";
import type { Change } from "../../model/snapshot.ts";
import { UserError } from "../../model/user_error.ts";
import type { RecentSnapshots } from "../store/recent_snapshots.ts";
import type { BlobReader } from "./blob_reader.ts";
import { diffTrees, isUnfetched, listTree } from "./git_objects.ts";
import { namePaths } from "./name_paths.ts";
import { readWorkingTree } from "./read_working_tree.ts";
import type { Repository } from "./repository.ts";
import { type Commit, findCommits, findMergeBase, findObjects, unresolved } from "./revisions.ts";
import { changeOf, snapshotOf, type TreeState } from "./tree_state.ts";

const FULL_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/i;
const DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`";

/** Where a change starts. */
type Start =
  | { readonly kind: "unknown"; readonly name: string; readonly reason: string }
  | { readonly kind: "known"; readonly name: string; readonly state: TreeState; readonly details: StartDetails };

interface StartDetails {
  readonly baseCommit?: string;
  readonly addsNoCommit?: string;
  readonly isSince?: boolean;
}

export function checkChangeOptions({ base, head, workingTree, changed, since }: ChangeOptions): void {
  const refuse = (options: string) => new UserError(`Cannot combine ${options}: each names the change its own way`);
  if (changed && (workingTree || [base, head, since].some((value) => value !== undefined))) {
    throw refuse("--changed with --base, --head, --working-tree or --since");
  }
  if (head !== undefined && workingTree) throw refuse("--head with --working-tree");
  if (head !== undefined && since !== undefined) throw refuse("--head with --since");
}

/** Turns the user's options into a change. */
export class ChangeNamer {
  readonly #repository: Repository;

  constructor(readonly blobs: BlobReader, readonly recent: RecentSnapshots) {
    this.#repository = blobs.repository;
  }

  async name(options: ChangeOptions): Promise<NamedChange> {
    const { base, head, workingTree, changed, since } = options;
    const bases = base !== undefined ? [base] : workingTree || changed ? [] : DEFAULT_BRANCHES;
    const commits = findCommits(this.#repository, [head ?? "HEAD", ...bases]);
    const headCommit = commits.then(([commit]) => commit);
    const headState = head === undefined
      ? readWorkingTree(this.blobs, headCommit)
      : headCommit.then((commit) => commit ? committed(commit.tree) : this.#checkedOut());

    if (changed) {
      const state = await headState;
      const list = (paths: readonly string[]) => listTree(this.#repository, state.tree, paths);
      const change = await namePaths(
        changed,
        this.#repository.prefix,
        state,
        list,
        () => this.#repository.ignoresCase(),
      );
      return { kind: "known", change, label: "the named paths", notes: [] };
    }

    const earlier = since === undefined ? undefined : await this.#startSince(since);
    const [start, state] = await Promise.all([
      earlier ?? commits.then((found) => this.#start(options, found)),
      headState,
    ]);
    const notes = since !== undefined && !earlier
      ? [`The store has no snapshot ${JSON.stringify(since)}, so the change starts from ${start.name}.`]
      : [];
    const label = `${start.name}...${head ?? "working tree"}`;
    const snapshot = head === undefined ? await this.recent.keep(state) : undefined;
    const unknown = (reason: string): NamedChange => {
      return { kind: "unknown", reason, change: changeOf(state, state, []), label, snapshot, notes };
    };
    if (start.kind === "unknown") return unknown(start.reason);
    try {
      return {
        kind: "known",
        change: await this.#between(start.state, state),
        label,
        snapshot,
        notes,
        ...start.details,
      };
    } catch (error) {
      if (!isUnfetched(error)) throw error;
      return unknown(`This clone lacks the trees of ${start.name}: clone with \`--filter=blob:none\` instead`);
    }
  }

  async betweenCommits(base: string | undefined, head: string): Promise<Change> {
    const [to, from] = await this.resolve(base === undefined ? [head] : [head, base]);
    return this.#between(committed(from?.tree ?? this.#repository.emptyTree), committed(to.tree));
  }

  async resolve(refs: readonly string[]): Promise<Commit[]> {
    return (await findCommits(this.#repository, refs)).map((commit, at) => {
      if (!commit) throw unresolved(this.#repository, refs[at]);
      return commit;
    });
  }

  async head(): Promise<Commit | undefined> {
    return (await findCommits(this.#repository, ["HEAD"]))[0];
  }

  async workingTree() {
    return snapshotOf(await readWorkingTree(this.blobs, this.head()));
  }

  async #between(base: TreeState, head: TreeState): Promise<Change> {
    return changeOf(base, head, await diffTrees(this.#repository, base.tree, head.tree));
  }

  async #checkedOut(): Promise<TreeState> {
    return committed((await this.head())?.tree ?? this.#repository.emptyTree);
  }

  async #startSince(id: string): Promise<Start | undefined> {
    const state = this.recent.find(id);
    // After a rebase, git may have collected the snapshot's tree.
    if (!state || !(await findObjects(this.#repository, [state.tree]))[0]) return undefined;
    return { kind: "known", name: `snapshot ${id}`, state, details: { isSince: true } };
  }

  async #start(options: ChangeOptions, [head, ...bases]: (Commit | undefined)[]): Promise<Start> {
    const repository = this.#repository;
    if (options.workingTree && options.base === undefined) {
      const state = committed(head?.tree ?? repository.emptyTree);
      return { kind: "known", name: "HEAD", state, details: { baseCommit: head?.id } };
    }
    const found = bases.findIndex(Boolean);
    const base = bases[found];
    const name = options.base ?? DEFAULT_BRANCHES[found] ?? "the default branch";
    const headName = options.head ?? "HEAD";
    const unknown = (reason: string): Start => ({ kind: "unknown", name, reason });

    // Both are looked at first, since a mistyped name is an error whatever the other is.
    const headAbsence = !head && options.head !== undefined && await this.#whyAbsent(options.head);
    const baseAbsence = !base && options.base !== undefined && await this.#whyAbsent(options.base);
    if (baseAbsence || headAbsence) return unknown(baseAbsence || headAbsence as string);
    if (!head) return unknown("HEAD has no commit yet: plan with --working-tree");
    if (!base) return unknown(`No default branch was found (${DEFAULT_BRANCHES.join(", ")}): name one with --base`);

    const commit = await findMergeBase(repository, base, head);
    if (commit === undefined) {
      if (repository.isShallow) return unknown(`This shallow clone lacks the merge base with ${name}: ${DEEPEN}`);
      if (options.base === undefined) {
        return unknown(`${headName} shares no history with ${name}: name a base with --base`);
      }
      throw new UserError(`Cannot diff against ${JSON.stringify(name)}: it has no common ancestor with ${headName}`);
    }
    const { tree } = [base, head].find(({ id }) => id === commit) ?? (await this.resolve([commit]))[0];
    const addsNoCommit = options.base === undefined && commit === head.id
      ? `${headName} adds no commit to ${name}, so the change is unknown: name it with --base or --working-tree`
      : undefined;
    return { kind: "known", name, state: committed(tree), details: { baseCommit: commit, addsNoCommit } };
  }

  /** Why a ref that CI systems rightly pass does not resolve here. Any other such ref is an error. */
  async #whyAbsent(ref: string): Promise<string> {
    if (/^0{7,}$/.test(ref)) {
      return "The revision is all zeros, as for the first push of a branch: use the default branch as --base";
    }
    const stem = ref.replace(/([~^]\d*)+$/, "");
    const hasStem = stem !== ref && stem !== "" && (await findCommits(this.#repository, [stem]))[0] !== undefined;
    if (hasStem && this.#repository.isShallow) return `${ref} lies past the edge of this shallow clone: ${DEEPEN}`;
    if (!hasStem && FULL_ID.test(stem) && !(await findObjects(this.#repository, [stem]))[0]) {
      const cause = this.#repository.isShallow ? `it is shallow: ${DEEPEN}` : "after a force push: fetch it by its id";
      return `This clone lacks the commit ${stem}, as ${cause}`;
    }
    throw unresolved(this.#repository, ref);
  }
}

function committed(tree: string): TreeState {
  return { tree, edits: [] };
}
