"""Where Votive's headers and its CMake package are."""

from importlib.metadata import version
from pathlib import Path

__all__ = ["get_cmake_dir", "get_include"]
__version__ = version("votive")

_PREFIX = Path(__file__).resolve().parent


def get_include() -> str:
    """The folder to give nvcc or NVRTC with -I."""
    return str(_PREFIX / "include")


def get_cmake_dir() -> str:
    """The folder to give CMake as votive_DIR."""
    return str(_PREFIX / "share" / "cmake" / "votive")
