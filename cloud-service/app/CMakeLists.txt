whytap_module(cloud_app
  SOURCES archive.c database.c health.c queue.c serve.c settings.c spend.c token.c
  PUBLIC whytap_api whytap_archive whytap_cli whytap_traces whytap_maintenance whytap_webhook
  PRIVATE m)
whytap_program(cloud-service whytap_cloud_app)
