"""The part of `simulator.web` that runs in the browser, under Pyodide."""
