whytap_module(mcp
  SOURCES jsonrpc.c mcp_session.c server.c tools.c
  PUBLIC whytap_runner whytap_skill_loader)
