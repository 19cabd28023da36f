"""The private SIMD library under the toolkit and the solver.

`boards` binds the kernels to a set of rules. There are two back ends: `bit_planes`, `cheapest` and
`partitions` work out bulls and cows as they go, and `tables` looks any other answer up. `jit` has
numba compile them, and `lanes` and `vectors` give it the vector instructions.
"""
