whytap_module(device
  SOURCES apps.c device.c dialog.c dialog_buttons.c field.c find_again.c formatting.c
          kept_session.c keyboard.c lock.c log_tail.c measure.c messages.c press.c set_up.c
          set_value.c settle.c mask_split_secret.c touch.c typing.c upload.c upload_files.c
          value_search.c
  PUBLIC whytap_driver whytap_screen
  PRIVATE whytap_http whytap_screen_diff m)
