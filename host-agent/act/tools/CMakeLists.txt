whytap_module(tools
  SOURCES catalog.c confirm_list.c request.c schema.c scope.c
  PUBLIC whytap_screen whytap_message
  PRIVATE whytap_text_match)
