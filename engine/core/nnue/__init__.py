"""The network: features, accumulators and inference."""
