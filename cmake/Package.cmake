# The Debian package, which scripts/package makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT
    "Whytap maintainers <maintainers@users.noreply.whytap.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "phone automation that records why it did each thing")
set(CPACK_PACKAGE_DESCRIPTION
    "host-agent does a job on a phone from one sentence, through Appium and a model.
cloud-service queues the jobs, and keeps every decision in PostgreSQL or SQLite.
cloud-console shows those decisions in a browser.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageManuals.cmake")

# Not the builder's umask, which would otherwise decide who may enter /usr/share/whytap.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the programs' symbols do not show: roots for HTTPS, and SQL with RETURNING.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libsqlite3-0 (>= 3.38)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS postgresql)

include(CPack)
