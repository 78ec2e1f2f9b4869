# Run at each build: writes OUTPUT, a header with the VERSION and the commit. It is touched only when
# they change. A tree with no repository, as in an image's build, can set WHYTAP_COMMIT.
set(commit "$ENV{WHYTAP_COMMIT}")
if(commit STREQUAL "" AND EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git -C "${SOURCE}" rev-parse --short=10 HEAD
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[0-9a-f]+$")
  set(commit "unknown commit")
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#define WHYTAP_BUILD \"${VERSION} (${commit})\"\n")
