whytap_module(message
  SOURCES json.c message.c rfc3339.c timestamp.c wire.c
  PUBLIC whytap_base whytap_proto)
