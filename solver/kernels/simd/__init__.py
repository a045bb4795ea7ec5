"""SIMD registers as Numba types, and the small routines built on them."""
