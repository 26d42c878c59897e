"""A network's sparse inputs: the numbers of the features that a position has. Each game lists its own."""

from cython import int as i32, pointer, struct, ushort as u16, void

from henka.engine.core.native import native_inline

from .constants import MAX_ACTIVE_FEATURES

FeatureList = struct(count=i32, indices=u16[MAX_ACTIVE_FEATURES])


@native_inline
def add_feature(features: pointer[FeatureList], feature: i32) -> void:
    features.indices[features.count] = feature
    features.count += 1
