"""What tests need in order to run on Windows too."""

import os
import shlex

import pytest

IS_WINDOWS = os.name == "nt"


def last_argument(command):
    """Of a command that was printed for this system's shell."""
    if IS_WINDOWS:
        return (command.split('"')[-2] if command.endswith('"') else command.split()[-1]).replace("\\", "/")
    return shlex.split(command)[-1]


def symlink(link, target):
    """Windows allows links only to some users, and Wine pretends to make them."""
    try:
        link.symlink_to(target)
    except OSError as error:
        pytest.skip(f"cannot make a symbolic link: {error}")
    if not link.is_symlink():
        pytest.skip("this system makes no symbolic links")
