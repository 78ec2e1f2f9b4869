whytap_module(tools
  SOURCES catalog.c request.c schema.c scope.c
  PUBLIC whytap_screen whytap_message)
