whytap_module(yaml
  SOURCES node.c parse.c write.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::yaml whytap_text_match)
