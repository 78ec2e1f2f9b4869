whytap_module(base
  SOURCES arena.c deadline.c json_doc.c fault.c file.c log.c monitor.c retry.c stop.c text.c
  PUBLIC PkgConfig::glib PkgConfig::jansson Threads::Threads)
