"""`henka train`. Private: the command line is the interface."""

__all__: list[str] = []
