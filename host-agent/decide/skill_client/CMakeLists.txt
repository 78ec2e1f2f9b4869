whytap_module(skill_client
  SOURCES skill_client.c
  PUBLIC whytap_cloud whytap_skill_store)
