"""Describes the public interface as data. Each release's interface.json holds its description."""

import inspect

import typer.main


def default_of(parameter):
    if parameter.default is parameter.empty:
        return None
    return repr(parameter.default) if isinstance(parameter.default, (str, int, float, tuple, type(None))) else "object"


def parameters(function):
    """Each parameter's name, kind and default. None if there is no signature to read."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    return [
        [name, parameter.kind.name, default_of(parameter)]
        for name, parameter in signature.parameters.items()
        if not name.startswith("_")
    ]


def commands():
    """The flags and arguments of each subcommand."""
    from simulator.cli.main import app

    return {
        name: sorted(
            flag if flag.startswith("-") else f"argument {index}"
            for index, parameter in enumerate(command.params)
            for flag in [*parameter.opts, *parameter.secondary_opts]
        )
        for name, command in typer.main.get_command(app).commands.items()
    }
