whytap_module(screen_diff
  SOURCES counterpart.c neighbour.c screen_diff.c timer.c unchanged.c volatility.c
  PUBLIC whytap_screen
  PRIVATE m)
