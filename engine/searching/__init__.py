"""The search around the compiled core: deepening, threads and time. `henka.engine.search` is a function."""
