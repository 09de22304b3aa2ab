find_package(votive REQUIRED COMPONENTS cuda)
