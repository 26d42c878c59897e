import runpy

runpy.run_module("henka.adapters.cli", run_name="__main__")
