"""The Universal Game Interface."""

from .uci import Uci


class Ugi(Uci):
    name = "ugi"
    title = "UGI"
    greeting = ("ugi",)
    greeting_end = "ugiok"
    clock_prefixes = ("p1", "p2")
    has_queries = True
