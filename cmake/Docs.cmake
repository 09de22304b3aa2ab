# The `docs` target, which writes the reference to <build>/docs/html.

find_program(VOTIVE_DOXYGEN doxygen)
mark_as_advanced(VOTIVE_DOXYGEN)

if(VOTIVE_DOXYGEN)
  # grep ends with 1 only if it has read everything and found nothing.
  set(refuse_detail [[
grep -rnoE --include='*.html' 'detail::[^<]{0,40}' "$1"
test $? = 1 && exit 0
echo "The reference shows an internal name: make it public, or rename it in docs/Doxyfile.sed." >&2
exit 1
]])
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/refuse_detail.sh CONTENT "${refuse_detail}")

  add_custom_target(docs
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/docs/html
    COMMAND ${CMAKE_COMMAND} -E env VOTIVE_VERSION=${PROJECT_VERSION}
            VOTIVE_DOCS=${PROJECT_BINARY_DIR}/docs ${VOTIVE_DOXYGEN} docs/Doxyfile
    COMMAND sh ${PROJECT_BINARY_DIR}/refuse_detail.sh ${PROJECT_BINARY_DIR}/docs/html
    COMMAND ${CMAKE_COMMAND} -E echo "The reference is ${PROJECT_BINARY_DIR}/docs/html/index.html"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
else()
  add_custom_target(docs
    COMMAND ${CMAKE_COMMAND} -E echo "The reference needs Doxygen: install it, and configure again."
    COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
endif()
