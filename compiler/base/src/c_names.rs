//! The names that a program's own functions cannot have as symbols, because C's would no longer be found.

use rustc_hash::FxHashSet;

/// What the runtime and the code of any language take from C's library.
const FROM_C: &str = "abort aligned_alloc bcmp calloc environ exit fflush fputs free fwrite getrlimit gettid malloc memcmp \
    memcpy memmove memset sigaction sigaltstack signal stderr stdout strerror __errno_location";

/// The same for the maths library.
const FROM_LIBM: &str =
    "ceil cos exp exp10 exp2 floor fma fmax fmin fmod ldexp log log10 log2 pow round sin sincos sqrt tanh trunc";

/// All names that compiled code needs from C, if its language adds these to the usual ones. Each list is words between
/// spaces. A function of the maths library also has a form that ends in `f`.
pub fn names_from_c(from_c: &str, from_libm: &str) -> FxHashSet<String> {
    let words = |lists: [&str; 2]| lists.join(" ").split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let maths = words([FROM_LIBM, from_libm]).into_iter().flat_map(|name| [format!("{name}f"), name]);
    words([FROM_C, from_c]).into_iter().chain(maths).collect()
}
