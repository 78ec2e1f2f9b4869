whytap_module(llm
  SOURCES adaptation.c error_advice.c anthropic.c client.c content_parts.c custom_headers.c
          embedder.c embedding_settings.c endpoint.c llm.c
          openai.c openai_chat.c openai_responses.c provider.c provider_error.c redaction.c reply.c
          response.c schema.c settings.c toolset.c
  PUBLIC whytap_base whytap_cli whytap_proto
  PRIVATE whytap_event whytap_http whytap_message)
