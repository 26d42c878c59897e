"""The prover and the checker of MORE10. docs/more10.md explains what they establish."""
