"""Prints where Votive's headers or its CMake package are."""

import argparse

from . import __version__, get_cmake_dir, get_include


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m votive", description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    for flag, answer, meaning in (
        ("--include", get_include(), "the folder for -I"),
        ("--cmake-dir", get_cmake_dir(), "the folder for -Dvotive_DIR"),
        ("--version", __version__, "the version"),
    ):
        choice.add_argument(flag, action="store_const", dest="answer", const=answer, help=meaning)
    print(parser.parse_args().answer)


if __name__ == "__main__":
    main()
