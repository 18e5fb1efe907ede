import { wordSet } from "../../model/collections.ts";

export const STANDARD_CRATES = wordSet("std core alloc proc_macro test");

/** Types and traits that need no `use`. */
export const PRELUDE = wordSet(
  `Option Result Box String Vec Clone Copy Default Drop Eq PartialEq Ord PartialOrd From Into TryFrom TryInto AsRef
  AsMut Iterator IntoIterator FromIterator Extend DoubleEndedIterator ExactSizeIterator ToString ToOwned Send Sync
  Sized Unpin Fn FnMut FnOnce`,
);

export const PRIMITIVES = wordSet("bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64");

/** Macros whose arguments are plain expressions, and derives that name nothing of ours. */
export const STANDARD_MACROS = wordSet(
  `assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne print println eprint eprintln format
  format_args write writeln panic unreachable unimplemented todo vec matches dbg concat stringify env option_env cfg
  line file column module_path include include_str include_bytes compile_error
  Debug Clone Copy Default Eq PartialEq Ord PartialOrd Hash`,
);

/** Attributes that the compiler reads, and whose arguments name no item. */
export const STANDARD_ATTRIBUTES = wordSet(
  `cfg doc allow warn deny forbid expect deprecated must_use inline cold repr non_exhaustive track_caller path test
  ignore should_panic bench macro_use macro_export no_mangle export_name link link_name link_section used default
  feature no_std no_main recursion_limit target_feature automatically_derived global_allocator panic_handler
  proc_macro proc_macro_derive proc_macro_attribute`,
);

/** Words that the grammar gives as identifiers inside a macro's arguments. */
export const KEYWORDS = wordSet("_ else in ref move dyn extern macro_rules Some None Ok Err");

/** Words that a name can only be as a raw identifier. */
export const RESERVED = wordSet(
  `abstract as async await become box break const continue do dyn else enum extern false final fn for gen if impl in let
  loop macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe unsized use
  virtual where while yield`,
);
