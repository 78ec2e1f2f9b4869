whytap_module(change
  SOURCES change.c neighbour.c
  PUBLIC whytap_screen)
