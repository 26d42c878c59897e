"""The keys of a game's positions or of a search line, chained by hash, so that a repetition is found at once."""

from cython import bint, int as i32, pointer, struct, void

from henka.engine.core.constants import KEY_BUCKETS
from henka.engine.core.native import Key, native_inline

KeyEntry = struct(
    key=Key,
    next_in_bucket=i32,
    previous=i32,  # the last occurrence of the same position, or -1
    occurrences=i32,
    checks=i32,  # how many moves in a row the side that just moved has given check
)
# Buckets and `next_in_bucket` hold an index plus one, so that zeroed memory is an empty history.
KeyHistory = struct(entries=pointer[KeyEntry], length=i32, buckets=i32[KEY_BUCKETS])


@native_inline
def bucket_of(key: Key) -> i32:
    return key & (KEY_BUCKETS - 1)


@native_inline
def last_key(keys: pointer[KeyHistory]) -> pointer[KeyEntry]:
    return keys.entries + keys.length - 1


@native_inline
def push_key(keys: pointer[KeyHistory], key: Key, is_check: bint) -> void:
    """Record the next position. The caller has made room for it."""
    entry: pointer[KeyEntry] = keys.entries + keys.length
    entry.key = key
    entry.checks = 0
    if is_check:
        entry.checks = 1 + (keys.entries[keys.length - 2].checks if keys.length >= 2 else 0)
    entry.next_in_bucket = keys.buckets[bucket_of(key)]
    earlier: i32 = entry.next_in_bucket - 1
    while earlier >= 0 and keys.entries[earlier].key != key:
        earlier = keys.entries[earlier].next_in_bucket - 1
    entry.previous = earlier
    entry.occurrences = 1 + (keys.entries[earlier].occurrences if earlier >= 0 else 0)
    keys.length += 1
    keys.buckets[bucket_of(key)] = keys.length


@native_inline
def pop_key(keys: pointer[KeyHistory]) -> void:
    entry: pointer[KeyEntry] = last_key(keys)
    keys.buckets[bucket_of(entry.key)] = entry.next_in_bucket
    keys.length -= 1
