whytap_module(skill
  SOURCES phrase.c skill.c wording.c
  PUBLIC whytap_base whytap_proto PRIVATE whytap_event whytap_message)
