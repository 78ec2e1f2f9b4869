whytap_module(secrets
  SOURCES secrets.c
  PUBLIC whytap_screen)
