"""The engine session and its USI and UCI dialects. The protocols are public; these modules are not."""

__all__: list[str] = []
