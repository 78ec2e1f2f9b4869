whytap_module(console_app
  SOURCES health.c serve.c settings.c
  PUBLIC whytap_console_server whytap_http)
whytap_program(cloud-console whytap_console_app)
