whytap_module(traces
  SOURCES attribute.c collector.c content.c outbox.c settings.c spans.c task_reader.c traces.c
  PUBLIC whytap_cli whytap_metrics whytap_store
  PRIVATE whytap_http)
