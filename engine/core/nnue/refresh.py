"""Rebuilds an accumulator that cannot follow a move, from the last one whose features had the same anchor."""

from cython import address, declare, int as i32, pointer, short as i16, sizeof, struct, uchar as u8, void

from henka.engine.core.constants import SQUARES
from henka.engine.core.native import memcpy, native
from henka.engine.core.rules.dispatch import PackedPosition, Position, feature_anchor, list_differences, pack_position

from .constants import MAX_WIDTH
from .inputs import FeatureList
from .network import Weights, add_change, refresh_accumulator

CachedAccumulator = struct(values=i16[MAX_WIDTH], position=PackedPosition)
# By side and by anchor.
RefreshCache = struct(entries=CachedAccumulator[SQUARES + 1][2], is_filled=u8[SQUARES + 1][2])


@native
def refresh_from_cache(
    weights: pointer[Weights],
    cache: pointer[RefreshCache],
    values: pointer[i16],
    position: pointer[Position],
    side: i32,
) -> void:
    anchor: i32 = feature_anchor(position, side)
    entry: pointer[CachedAccumulator] = cache.entries[side] + anchor
    added = declare(FeatureList)
    removed = declare(FeatureList)
    if cache.is_filled[side][anchor]:
        added.count = 0
        removed.count = 0
        list_differences(address(added), address(removed), address(entry.position), position, side)
        add_change(weights, entry.values, entry.values, address(added), address(removed))
    else:
        refresh_accumulator(weights, entry.values, position, side)
        cache.is_filled[side][anchor] = True
    pack_position(address(entry.position), position)
    memcpy(values, entry.values, weights.width * sizeof(i16))
