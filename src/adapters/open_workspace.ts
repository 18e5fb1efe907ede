import { isAbsolute, relative, resolve, sep } from "node:path";
import { GitError } from "../app/git_error.ts";
import type { ObjectReader, Parser } from "../app/ports.ts";
import { followingShards } from "../app/sharded_cache.ts";
import type { Git, MaintainedCache, Workspace } from "../app/workspace.ts";
import { remember } from "../model/collections.ts";
import { BlobReader } from "./git/blob_reader.ts";
import { ChangeNamer, checkChangeOptions } from "./git/change_namer.ts";
import { namePaths } from "./git/name_paths.ts";
import { NamedFiles } from "./git/read_named_file.ts";
import { EMPTY_TREES, Repository } from "./git/repository.ts";
import type { PooledParser } from "./parser/pooled_parser.ts";
import { FolderStore } from "./store/folder_store.ts";
import { RecentSnapshots } from "./store/recent_snapshots.ts";
import { SqliteCache } from "./store/sqlite_cache.ts";
import { STORE_NAME } from "./store/store_name.ts";

export interface WorkspaceOptions {
  /** Any folder of the repository. Default: the current one. */
  readonly repo?: string;
  /** Where to keep the store instead of the root's `.impactweave`. Deno must allow reading and writing there. */
  readonly storageDir?: string;
  /** How long git may stay silent. Default two minutes. */
  readonly gitTimeoutMs?: number;
  /** Ports to use instead of the built-in ones. */
  readonly cache?: MaintainedCache;
  readonly parser?: Parser;
  readonly now?: () => number;
}

/** Opens the checkout that holds a folder. Nothing is read, stored or started until it is asked for. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { now = Date.now, gitTimeoutMs } = options;
  const folder = resolve(Deno.cwd(), options.repo ?? ".");
  const repository = await Repository.find(folder, gitTimeoutMs);
  const root = repository?.root ?? folder;
  const storeFolder = resolve(Deno.cwd(), options.storageDir ?? resolve(root, STORE_NAME));
  const store = new FolderStore(storeFolder, await whyStoreIsRefused(storeFolder, repository));
  const files = new NamedFiles(root, gitTimeoutMs);

  const caches = new Map<string, SqliteCache>();
  const cacheNamed = (name: string) => remember(caches, name, () => new SqliteCache(store, `${name}.db`, now));
  const cache = options.cache ?? followingShards(cacheNamed("cache"), cacheNamed);

  let pool: PooledParser | undefined;
  const parser: Parser = options.parser ?? {
    async parse(jobs, onParsed) {
      const { PooledParser } = await import("./parser/pooled_parser.ts");
      return (pool ??= new PooledParser()).parse(jobs, onParsed);
    },
  };

  return {
    ...repository ? portsInside(repository, cache) : portsOutside(folder),
    isRepository: repository !== undefined,
    root,
    prefix: repository?.prefix ?? "",
    store,
    cache,
    cacheNamed,
    parser,
    readFile: (path, { maxBytes } = {}) => files.read(path, maxBytes),
    streamFile: (path) => files.stream(path),
    async prepareOutput(path) {
      const { prepareOutput } = await import("./store/prepare_output.ts");
      return prepareOutput(path, new FolderStore(resolve(root, STORE_NAME)));
    },
    now,
    close() {
      pool?.close();
      for (const cache of caches.values()) cache.close();
      store.close();
    },
  };
}

type GitPorts = Pick<
  Workspace,
  "objects" | "git" | "nameChange" | "workingTree" | "resolve" | "headCommit" | "changeBetween"
>;

function portsInside(repository: Repository, cache: MaintainedCache): GitPorts {
  const objects = new BlobReader(repository);
  const namer = new ChangeNamer(objects, new RecentSnapshots(cache, objects));
  return {
    objects,
    git: repository,
    async nameChange(options) {
      checkChangeOptions(options);
      return await namer.name(options);
    },
    workingTree: () => namer.workingTree(),
    async resolve(ref) {
      const [{ id, tree }] = await namer.resolve([ref]);
      return { commit: id, snapshot: { tree, edits: new Map() } };
    },
    headCommit: async () => (await namer.head())?.id,
    changeBetween: (base, head) => namer.betweenCommits(base, head),
  };
}

function portsOutside(folder: string): GitPorts {
  const refuse = () =>
    Promise.reject(
      new GitError(`Cannot read history in ${JSON.stringify(folder)}: it is not in a git repository`, {
        hint: "Run inside a repository, or name one with --repo",
      }),
    );
  const nothing = () => Promise.resolve(new Map());
  const objects: ObjectReader = { listTree: nothing, readBlobs: nothing };
  const git: Git = {
    isShallow: false,
    run: refuse,
    stream: () => ({ [Symbol.asyncIterator]: () => ({ next: refuse }) }),
  };
  return {
    objects,
    git,
    async nameChange(options) {
      checkChangeOptions(options);
      if (!options.changed) return refuse();
      const change = await namePaths(options.changed, "", { tree: EMPTY_TREES.sha1, edits: [] }, nothing);
      return { kind: "known", change, label: "the named paths", notes: [] };
    },
    workingTree: refuse,
    resolve: refuse,
    headCommit: refuse,
    changeBetween: refuse,
  };
}

async function whyStoreIsRefused(folder: string, repository: Repository | undefined): Promise<string | undefined> {
  if (!repository) return "this folder is not in a git repository";
  const path = relative(repository.root, folder).replaceAll(sep, "/") || ".";
  // A pull request could commit a cache that says that its change reaches no test.
  if (path === STORE_NAME) return repository.tracksStore ? `git tracks files in ${STORE_NAME}` : undefined;
  if (isAbsolute(path) || path.split("/")[0] === "..") return undefined;
  // The store ignores all that is in it, which would hide the user's files from git and from a plan.
  const files = await repository.run(["ls-files", "--cached", "--others", "--exclude-standard", "--", path]);
  return files.length > 0 || path === "." ? `${path} holds files of the repository` : undefined;
}
