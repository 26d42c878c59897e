"""The groups that the first layer's features share, as a matrix."""

import torch

from henka.engine.training import FEATURES, memberships


def membership_matrix() -> torch.Tensor:
    """Return a sparse matrix with a row for each feature and a column for each group."""
    rows, groups, shares = zip(*memberships(), strict=True)
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    places = torch.tensor([rows, [numbers[group] for group in groups]])
    size = (FEATURES, len(numbers))
    return torch.sparse_coo_tensor(places, torch.tensor(shares), size, check_invariants=True).coalesce()
