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

# Extents and Point show the members of the type that they both name.
/^using (Extents|Point) = detail::Axes</ {
  s#^using (\w+) .*#sed -n '/^struct Axes/,/^ private:/{s/Axes/\1/g;s/\\bstl::/std::/g;p}' include/votive/detail/core/axes.cuh; echo '};'#e
}

# Any other base in `detail` only adds operators or marks the class.
s/^((class|struct) \w+) : (public )?detail::.* \{$/\1 {/

# A template's head, on one line. Its unnamed parameters only choose between overloads.
/^ *template </ {
  :parameters
  /(>|[;{}\\])$/! { N; b parameters }
  s/detail::stl::/std::/g
  s/,\s*class = .*detail::.*>$/>/
}

# What a caller never writes.
s/inline namespace VOTIVE_DETAIL_ARCHITECTURES/extern "C++"/
s/detail::NonDeduced<(([^<>]|<[^<>]*>)+)>/\1/g
s/detail::stl::/std::/g
s/\[\[maybe_unused\]\] detail::CallSite site = \{\}//
/^ *char bytes\[detail::/d
/^ *unsigned char$/ { N; d }
/^ *template <class( = detail::ThisFile| Given = Op)>$/d
s/typename detail::TableTraits<T>::Value/ElementOf<T>/
s/typename detail::TableTraits<T>::Table/Span<T>/
s/detail::PartType<T, I>/MemberOf<T, I>/

# The plain names that Doxyfile.dox explains.
s/detail::(ElementOf|TableElement|ContainedIn)</ElementOf</g
s/detail::AnyInteger/AnyInteger/g
s/detail::PerDimension/IntegerList/g
s/^detail::Field<.*> centre\(/auto centre(/
s/^inline constexpr (detail::Hint<.*>|VOTIVE_DETAIL_HINT\(.*\)) (\w+\{\})/inline constexpr Hint \2/
s/detail::(L2Priority|L2Hint)/\1/g
s/detail::ItemOf<Total, Values>&/TotalOf<Total, Values>\&/
s/= detail::(defaultScratchBytes|kIndexOrderOf|sharedJobsFor)/= \1/
