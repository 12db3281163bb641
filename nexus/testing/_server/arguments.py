"""Checks of the arguments that a test gives to `LocalNexus`."""

import math


def check_name(name: object) -> None:
    if not (name is None or (isinstance(name, str) and name)):
        raise ValueError(f"name must be a string that is not empty, not {name!r}.")


def check_function(function: object) -> None:
    if not callable(function):
        raise TypeError(f"The first argument must be a function, not {function!r}.")


def check_count(name: str, value: object, least: int, most: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not least <= value <= most:
        bounds = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be {bounds}, not {value}.")


def check_seconds(name: str, value: object) -> None:
    if not isinstance(value, int | float):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}.")
    if not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a finite number of seconds, not negative: {value}.")
