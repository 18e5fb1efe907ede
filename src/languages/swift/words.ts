import { wordSet } from "../../model/collections.ts";

/** Words that are never a name unless they are quoted or follow a dot. */
export const RESERVED = wordSet(`as break case catch class continue default defer do else enum extension false
  fileprivate for func guard if import in init inout internal is let nil private protocol public repeat return self
  static struct subscript super switch throw throws true try typealias var where while _`);

/** Standard protocols and raw types. What they call is among `HOOKS`, so they do not open a type's other members. */
export const KNOWN_BASES = wordSet(
  `AnyObject Sendable Copyable Escapable Equatable Hashable Comparable Identifiable Codable
  Encodable Decodable CodingKey CaseIterable RawRepresentable Error LocalizedError CustomStringConvertible
  CustomDebugStringConvertible LosslessStringConvertible CustomReflectable IteratorProtocol String Character Int UInt8
  UInt16 UInt32 UInt64 Int8 Int16 Int32 Int64 Double`,
);

/** Members that the compiler or the standard library uses without the program naming them. */
export const HOOKS = wordSet(`description debugDescription customMirror hash hashValue id encode allCases rawValue
  stringValue intValue errorDescription failureReason recoverySuggestion helpAnchor next makeIterator makeAsyncIterator
  wrappedValue projectedValue callAsFunction dynamicallyCall appendInterpolation appendLiteral CodingKeys
  StringInterpolation buildBlock buildPartialBlock buildExpression buildOptional buildEither buildArray buildFinalResult
  buildLimitedAvailability buildIf unownedExecutor main`);

/** Attributes that make a member reachable through the Objective-C runtime or the linker. */
export const EXPOSING = wordSet("@objc @IBAction @_cdecl @_silgen_name @_dynamicReplacement");

export const BUNDLE_WORDS = wordSet("Bundle bundle module PackageResources file filePath");
export const PROCESS_WORDS = wordSet("Process NSTask Subprocess posix_spawn posix_spawnp popen execv execvp");
