//! Which vector instructions the kernel may use.

use fearless_simd::Level;

/// The widest instructions to use. A CPU that lacks them uses the widest that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub(crate) enum SimdLevel {
    #[default]
    Auto,
    Avx512,
    Avx2,
    Neon,
    Portable,
}

impl SimdLevel {
    #[cfg(test)]
    pub const ALL: &[Self] = &[Self::Auto, Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    pub(in crate::engine) fn detected(self) -> Level {
        let best = Level::new();
        match self {
            Self::Portable => Level::fallback(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }
}

/// Compiles an expression once for each level, and runs the one for `$level`. Unlike fearless_simd's own
/// macro it has no arms for SSE: the portable code already compiles to that, and each arm takes long to build.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        match $level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            Level::Neon($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            _ => {
                let $simd = fearless_simd::Fallback::new();
                $work
            }
        }
    }};
}
pub(in crate::engine) use dispatch;
