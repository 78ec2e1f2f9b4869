whytap_module(traces
  SOURCES attribute.c collector.c content.c outbox.c settings.c spans.c traces.c walk.c
  PUBLIC whytap_cli whytap_metrics whytap_store
  PRIVATE whytap_http)
