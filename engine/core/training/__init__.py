"""Samples and batches for the trainer."""
