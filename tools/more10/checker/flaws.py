"""How the checker refuses."""


class FlawError(Exception):
    """The certificate does not prove what it claims."""


def demand(condition: object, flaw: str) -> None:
    if not condition:
        raise FlawError(flaw)
