"""A Conan 2 recipe. The package has the headers, and Votive's own CMake package."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout


class Votive(ConanFile):  # type: ignore[misc, unused-ignore]
    name = "votive"
    description = "Header-only CUDA C++ that makes any operation on any type atomic on a GPU"
    license = "MIT"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*"

    def set_version(self) -> None:
        header = Path(self.recipe_folder, "include/votive/config/version.cuh").read_text()
        self.version = ".".join(re.findall(r"#define VOTIVE_VERSION_\w+ (\d+)", header))

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def generate(self) -> None:
        CMakeToolchain(self).generate()

    def build(self) -> None:
        CMake(self).configure({"VOTIVE_PACKAGE_ONLY": "ON"})

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # A package that Conan wrote would know nothing of the two backends.
        self.cpp_info.builddirs = ["share/cmake/votive"]
        self.cpp_info.set_property("cmake_find_mode", "none")
