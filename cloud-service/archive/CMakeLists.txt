whytap_module(archive
  SOURCES check.c export.c import.c lines.c merge.c
  PUBLIC whytap_store)
