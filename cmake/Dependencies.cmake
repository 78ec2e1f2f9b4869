find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Makes the target PkgConfig::NAME, or stops and names the Debian package to install.
function(whytap_require name module package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "${module} was not found. Install ${package} (its name on Debian), "
                        "or run scripts/build, which installs what is missing.")
  endif()
endfunction()

whytap_require(curl libcurl>=7.68 libcurl4-openssl-dev)
whytap_require(expat expat libexpat1-dev)
whytap_require(glib glib-2.0>=2.72 libglib2.0-dev)
whytap_require(grpc grpc>=23 libgrpc-dev) # the core's own number, which is 23 in gRPC 1.45
whytap_require(jansson jansson>=2.13 libjansson-dev)
whytap_require(microhttpd libmicrohttpd>=0.9.71 libmicrohttpd-dev)
whytap_require(openssl openssl>=1.1.1 libssl-dev)
whytap_require(png libpng>=1.6 libpng-dev)
whytap_require(pq libpq>=14 libpq-dev) # the first with pipelines
whytap_require(protobuf_c libprotobuf-c>=1.4 libprotobuf-c-dev)
whytap_require(sodium libsodium>=1.0.14 libsodium-dev)
whytap_require(sqlite sqlite3>=3.38 libsqlite3-dev) # the first with JSON built in
whytap_require(webp libwebp libwebp-dev)
whytap_require(yaml yaml-0.1 libyaml-dev)
whytap_require(zlib zlib zlib1g-dev)
