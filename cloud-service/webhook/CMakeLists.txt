whytap_module(webhook
  SOURCES delivery.c settings.c webhook.c
  PUBLIC whytap_cli whytap_http whytap_store)
