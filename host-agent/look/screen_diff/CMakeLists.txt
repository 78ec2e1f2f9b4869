whytap_module(screen_diff
  SOURCES neighbour.c screen_diff.c
  PUBLIC whytap_screen)
