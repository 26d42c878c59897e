"""The engine session and the dialects of the USI and UCI family. The protocols are public; these modules are not."""

__all__: list[str] = []
