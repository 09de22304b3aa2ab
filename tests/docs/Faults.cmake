# cmake -DROOT=FOLDER -DCOMPILER=C++ -P Faults.cmake writes small projects in FOLDER, and expects the
# scripts beside it to pass the sound ones and to name the place of each fault.
cmake_minimum_required(VERSION 3.25)

# An empty `fault` expects success.
function(expect script page context fault)
  file(REMOVE_RECURSE ${ROOT}/docs ${ROOT}/tests ${ROOT}/all.cpp)
  file(WRITE ${ROOT}/votive/votive.cuh "")
  file(WRITE ${ROOT}/original.cu "int main() {\n  return 0;\n}\n")
  file(WRITE ${ROOT}/docs/page.md "# The `Page<T>`, again\n${page}\n")
  file(WRITE ${ROOT}/tests/docs/contexts/page.cuh "${context}\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${ROOT} -DOUTPUT=${ROOT}/all.cpp
                          -P ${CMAKE_CURRENT_LIST_DIR}/${script}.cmake
                  RESULT_VARIABLE status ERROR_VARIABLE errors)
  if(EXISTS ${ROOT}/all.cpp)
    execute_process(COMMAND ${COMPILER} -fsyntax-only -I${ROOT} ${ROOT}/all.cpp
                    RESULT_VARIABLE status ERROR_VARIABLE errors)
  endif()
  if(fault STREQUAL "" AND NOT status EQUAL 0)
    message(SEND_ERROR "This should pass:\n${page}\n${errors}")
  elseif(NOT fault STREQUAL "" AND (status EQUAL 0 OR NOT errors MATCHES "${fault}"))
    message(SEND_ERROR "This should fail with '${fault}':\n${page}\n${errors}")
  endif()
endfunction()

set(mixed "```cpp\n#include <stddef.h>\nint a[2];\n\na[0] = sizeof(size_t) + '\\\\' + '[';\n```")
set(function "void f() {\n  // SNIPPET a[0]\n}")
expect(Snippets "${mixed}" "// SNIPPET int a\n${function}" "")
expect(Snippets "${mixed}" "" "page.md:6:[0-9:]* error")
expect(Snippets "${mixed}" "${function}" "page.md:4: error: this line has no SNIPPET")
expect(Snippets "```cpp\nint a;\n```\n```cpp\nfloat a;\n```" "" "")
expect(Snippets "```cpp\nint a;\n```" "${function}" "page.cuh:2: error: no code")
expect(Snippets "```cpp\na[0] = 1;\n```" "${function}" "page.md:3:[0-9:]* error")
expect(Snippets "- Item\n  ```C++\n  int a = b;\n  ```" "" "page.md:4:[0-9:]* error")
expect(Snippets "```cpp\n#include <gone.h>\n```" "" "page.md:3:.*gone.h")
expect(Snippets "```cpp\n#include <gone.h>\nint a;\n```" "#if 0\n// SNIPPET int a\n#endif" "")
expect(Snippets "```cpp\ntemplate <class T> T a;\n```" "" "page.md:2: error: instantiate")
expect(Snippets "```\nint a;\n```" "" "page.md:2: error: name this block's language")
expect(Snippets "```cpp\nint a;" "" "page.md:2: error: this block has no end")
expect(Snippets "```cpp\nreturn 0;\n```" "// QUOTES original.cu" "")
expect(Snippets "```cpp\nreturn 1;\n```" "// QUOTES original.cu" "page.md:2: error: .* not in original.cu")

expect(Links "[a](#the-paget-again), [b](../original.cu), [c](https://example.org), `d[0](e)`" "" "")
expect(Links "## A\n## A\n[a](page.md#a-1)\n```sh\n[b](gone)\n```" "" "")
expect(Links "[a](page.md); [b](gone.md)" "" "page.md:2: error: the link 'gone.md' leads to no file")
expect(Links "<img src=\"gone.svg\">" "" "leads to no file")
expect(Links "```sh\n# a\n```\n[a](page.md#a)" "" "page.md:5: error: .* leads to no heading")
