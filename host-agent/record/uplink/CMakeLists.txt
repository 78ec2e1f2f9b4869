whytap_module(uplink
  SOURCES uplink.c
  PUBLIC whytap_cloud whytap_journal)
