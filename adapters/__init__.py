"""Everything that faces another program or a person. The commands are public; these modules are not."""

__all__: list[str] = []
