whytap_module(sql
  SOURCES migrate.c notifier.c pool.c postgresql.c postgresql_session.c postgresql_value.c sql.c
          sqlite.c value.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::pq PkgConfig::sqlite)
