"""All that is particular to one game. Each has a `variant` module, and its compiled code in a `core` folder."""
