import * as z from "zod";

const Ranges = z.record(z.string(), z.string()).default({});

/** The lists of dependencies that package.json has, and that lockfiles copy from it. */
export const DependencyLists = z.object({
  dependencies: Ranges,
  devDependencies: Ranges,
  optionalDependencies: Ranges,
  peerDependencies: Ranges,
  /** An optional peer may be named only here. */
  peerDependenciesMeta: z.record(z.string(), z.unknown()).default({}),
});

/** The name of everything that a package may load. */
export function declaredPackages(lists: z.infer<typeof DependencyLists>): string[] {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies, peerDependenciesMeta } = lists;
  return Object.keys({
    ...dependencies,
    ...devDependencies,
    ...optionalDependencies,
    ...peerDependencies,
    ...peerDependenciesMeta,
  });
}
