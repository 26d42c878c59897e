"""The C headers and their declarations, memory, and the stop flag. __init__.pyi describes them to the checkers."""
