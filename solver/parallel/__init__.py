"""The machine's cores and memory, threads, and MPI processes."""
