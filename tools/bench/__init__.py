"""The benchmarks. `benches/run` installs their peers and starts them."""
