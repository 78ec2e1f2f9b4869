# Run at build time, in this folder: makes the page's files in BUNDLE. The packages and the
# generated client are in node_modules and gen, where editors and tsc find them. All build folders
# share those two, and so take turns.
cmake_minimum_required(VERSION 3.22)
file(LOCK "${CMAKE_CURRENT_LIST_DIR}/gen/lock")

cmake_path(GET NODE PARENT_PATH node_folder)
set(ENV{PATH} "${node_folder}:$ENV{PATH}")

file(SHA256 package-lock.json wanted)
set(stamp "${CMAKE_CURRENT_LIST_DIR}/node_modules/.installed-${wanted}")
if(NOT EXISTS "${stamp}")
  message(STATUS "Installing with npm: the packages of console/web")
  execute_process(
    COMMAND "${NPM}" ci --include=dev --ignore-scripts --no-audit --no-fund --no-update-notifier
            --loglevel=error
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npm could not install the packages of console/web. Check the network and "
                        "npm's settings, or leave the Console out with -DWHYTAP_CONSOLE=OFF.")
  endif()
  file(TOUCH "${stamp}")
endif()

cmake_path(SET proto_root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../proto")
execute_process(
  COMMAND "${PROTOC}" --plugin=node_modules/.bin/protoc-gen-es --es_out=target=ts:gen
          "-I${proto_root}" "-I${PROTO_INCLUDE_DIR}" ${PROTOS}
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND "${NODE}" node_modules/vite/bin/vite.js build --logLevel warn --outDir "${BUNDLE}"
          --emptyOutDir
  COMMAND_ERROR_IS_FATAL ANY)
