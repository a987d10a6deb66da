"""`python -m simulator` is the `pocketsim` command."""

from simulator.cli.main import main

if __name__ == "__main__":
    main()
