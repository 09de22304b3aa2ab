# Shows Doxygen the headers as a caller sees them. For GNU sed.

# A class shows the calls that it takes from a base in `detail` as its own.
/: public detail::(Reference|Container)</ {
  :head
  /\{$/! { N; b head }
  h
  s/: public .*/{/p
  g
  s|.*detail::Reference<.*|include/votive/detail/lock/reference.cuh|
  s|.*detail::Container<.*|include/votive/detail/collections/container.cuh|
  s|.*|sed -n '/^ public:/,/^ protected:/p' &; echo private:|e
}

s/inline namespace VOTIVE_DETAIL_ARCHITECTURES/extern "C++"/
s/detail::NonDeduced<(\w+)>/\1/g
s/detail::stl::/std::/g
