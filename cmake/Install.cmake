include(GNUInstallDirs)

# Installs, as DATADIR/PATH, what the program prints when it is given the arguments.
function(whytap_install_output program path)
  set(output "${PROJECT_BINARY_DIR}/share/${path}")
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${program} ${ARGN} > "${output}"
    DEPENDS ${program}
    VERBATIM)
  target_sources(${program}-share PRIVATE "${output}")
  install(FILES "${output}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
endfunction()

# Installs a program with its man page and shell completion, which the target NAME-share makes.
function(whytap_install_program name)
  install(TARGETS ${name})
  add_custom_target(${name}-share ALL)
  whytap_install_output(${name} man/man1/${name}.1 --manual)
  whytap_install_output(${name} bash-completion/completions/${name} --completion bash)
  whytap_install_output(${name} zsh/vendor-completions/_${name} --completion zsh)
  whytap_install_output(${name} fish/vendor_completions.d/${name}.fish --completion fish)
endfunction()

# systemd looks in lib, whatever the system's folder for libraries is.
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system FILES_MATCHING PATTERN *.service)
install(DIRECTORY deploy/systemd/ examples/ DESTINATION "${CMAKE_INSTALL_DATADIR}/whytap/examples"
        PATTERN *.service EXCLUDE PATTERN node_modules EXCLUDE)
install(DIRECTORY proto/whytap DESTINATION "${CMAKE_INSTALL_DATADIR}/whytap/proto")
install(DIRECTORY schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/whytap")
install(DIRECTORY deploy/prometheus DESTINATION "${CMAKE_INSTALL_DATADIR}/whytap/deploy")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(CODE "
  get_filename_component(root \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  set(DOCS \"\${root}/${CMAKE_INSTALL_DOCDIR}\")
  set(DATA \"\${root}/${CMAKE_INSTALL_DATADIR}/whytap\")
  include(\"${CMAKE_CURRENT_LIST_DIR}/InstallDocs.cmake\")")
