whytap_module(skill
  SOURCES format.c pattern.c phrase.c skill.c wording.c
  PUBLIC whytap_base whytap_proto whytap_text_match PRIVATE whytap_event whytap_message)
